import { Inject, Injectable, Module, type OnModuleDestroy } from '@nestjs/common';
import { Redis } from 'ioredis';

export const REDIS = Symbol('redis');

@Injectable()
export class VisitsService implements OnModuleDestroy {
  constructor(@Inject(REDIS) private readonly redis: Redis) {}

  count(page: string): Promise<number> {
    return this.redis.incr(`visits:${page}`);
  }

  async onModuleDestroy(): Promise<void> {
    await this.redis.quit();
  }
}

@Module({
  providers: [{ provide: REDIS, useFactory: () => new Redis(process.env.REDIS_URL!) }, VisitsService],
})
export class VisitsModule {}
