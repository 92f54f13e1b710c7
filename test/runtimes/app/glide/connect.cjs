const { GlideClient } = require('@valkey/valkey-glide');

GlideClient.createClient({ addresses: [{ host: '127.0.0.1', port: Number(new URL(process.env.REDIS_URL).port) }] });
