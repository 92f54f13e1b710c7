// The link between processes. A host holds the servers, and a guest reaches them with its clients and its controls.
import { Door } from './door';
import { Guest } from './guest';
import { Host } from './host';
import { dialPort } from './knock';
import { control } from './remote';

export default { Door, Guest, Host, control, dialPort };
