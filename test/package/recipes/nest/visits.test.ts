import { Test, type TestingModule } from '@nestjs/testing';
import { getServer, resetAll } from 'redis-double';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { REDIS, VisitsModule, VisitsService } from './visits.module';

let app: TestingModule;

beforeEach(async () => {
  app = await Test.createTestingModule({ imports: [VisitsModule] }).compile();
});

afterEach(async () => {
  await app.close();
  resetAll();
});

test('counts on from what Redis holds', async () => {
  getServer(app.get(REDIS)).seed({ 'visits:home': '41' });
  expect(await app.get(VisitsService).count('home')).toBe(42);
});

test('fails when Redis does', async () => {
  getServer(app.get(REDIS)).fail({ command: 'INCR', error: 'READONLY no writes' });
  await expect(app.get(VisitsService).count('home')).rejects.toThrow('READONLY');
});
