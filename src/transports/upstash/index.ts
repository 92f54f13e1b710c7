import { answerFetch } from './fetch';
import { openHttpPort } from './http';
import { GuestRequests } from './linked';

export default { answerFetch, GuestRequests, openHttpPort };
