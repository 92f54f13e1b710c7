import 'redis-double/register';
