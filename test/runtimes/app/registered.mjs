import 'redis-double/register';
import './plain.mjs';
