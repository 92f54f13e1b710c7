export async function register() {
  if (process.env.MOCK_REDIS && process.env.NEXT_RUNTIME === 'nodejs') await import('redis-double/register');
}
