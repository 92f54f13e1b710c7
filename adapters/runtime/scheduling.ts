import { Deque, isFakeTimer, unfaked } from '../../src/core';
import { builtin } from '../loader/host';

type Task = () => void;

const timers = builtin('node:timers') as typeof import('node:timers');
const { scheduler } = builtin('node:timers/promises') as typeof import('node:timers/promises');
const realm = globalThis;
const resolved = Promise.resolve();

/** The real `process.nextTick`, even where fake timers were installed before this module. */
export const nextTick = unfaked(builtin('node:process') as NodeJS.Process, 'nextTick');

let realTimeout: unknown;
let realImmediate: unknown;

export function timersAreFaked(): boolean {
  const { setTimeout } = realm;
  const { setImmediate } = timers;
  if (setTimeout === realTimeout && setImmediate === realImmediate) return false;
  if (isFakeTimer(setTimeout) || isFakeTimer(setImmediate)) return true;
  [realTimeout, realImmediate] = [setTimeout, setImmediate];
  return false;
}

/** Runs a task once the promise jobs of the present turn are done, however long their chains. */
export function afterPromiseJobs(task: Task): void {
  void resolved.then(() => nextTick(task));
}

/**
 * `setImmediate`, whatever is faked. Under fake timers it does not wait for the event loop, so that it is done before
 * the test's next step of the clock.
 */
export function nextTurn(task: Task): void {
  if (timersAreFaked()) void resolved.then(() => soon(task));
  else timers.setImmediate(task);
}

let raised: Task[] = [];
let isPastPoll = false;
const withoutLoop = new Deque<Task>();

/**
 * Runs tasks as Node runs network events: in order, each followed by its own promise jobs, and only after the present
 * turn's immediates and the next poll for other I/O. A task does not keep its caller's async context.
 */
export function asNetworkEvent(task: Task): void {
  if (raised.push(task) > 1 || isPastPoll) return;
  if (timersAreFaked()) afterPromiseJobs(dispatchRaised);
  else timers.setImmediate(dispatchRaised);
}

function runPastPoll(task: Task): void {
  isPastPoll = true;
  task();
}

/**
 * Gives each task an immediate, and adds one that follows their promise jobs. Whatever that one sets comes after a
 * poll, so an event that the tasks raise needs one turn of the loop, and not two.
 */
function setImmediates(tasks: Task[]): void {
  for (let i = 0; i < tasks.length; i++) timers.setImmediate(runPastPoll, tasks[i]);
  timers.setImmediate(dispatchRaised);
}

/** Node links the immediates of one turn. Bun does not, so there none is known to be the first or the last. */
interface Linked {
  _idlePrev?: unknown;
  _idleNext?: unknown;
}

/** A write, and the immediates that are set for it. */
interface DeferredWrite {
  task: Task | undefined;
  first: Linked;
  last: Linked;
}

let deferred: DeferredWrite | undefined;

/** For a client that writes in an immediate. */
export function asDeferredWrite(task: Task): NodeJS.Immediate {
  const first = timers.setImmediate(() => write.task && runPastPoll(write.task));
  const last = timers.setImmediate(dispatchRaised);
  const write = { task, first, last } as DeferredWrite;
  if (isPastPoll) deferred = write;
  return last;
}

/**
 * After a real reply, an immediate runs in the same turn. Ours are immediates themselves, so a write that one sets off
 * would wait a turn more. It need not if no other immediate is pending, and its own two can then carry the reply.
 */
function writeEarly(write: DeferredWrite, current: Linked): void {
  if (current._idleNext !== null || write.first._idlePrev !== null || write.last._idleNext !== null) return;
  const task = write.task as Task;
  write.task = undefined;
  task();
  if (raised.length === 1 && !timersAreFaked()) write.task = raised.pop();
}

function dispatchRaised(this: Linked | void): void {
  const write = deferred;
  deferred = undefined;
  if (write && this) writeEarly(write, this);
  isPastPoll = false;
  if (raised.length === 0) return;
  const tasks = raised;
  raised = [];
  if (!timersAreFaked()) return setImmediates(tasks);
  if (withoutLoop.length === 0) soon(runWithoutLoop);
  for (const task of tasks) withoutLoop.push(task);
}

function runWithoutLoop(): void {
  const task = withoutLoop.shift() as Task;
  if (withoutLoop.length > 0) void resolved.then(() => soon(runWithoutLoop));
  task();
}

const TASKS_PER_TURN = 512;
let tasksThisTurn = 0;
let postponed: Task[] = [];

function startTurn(): void {
  const tasks = postponed;
  postponed = [];
  tasksThisTurn = 0;
  for (const task of tasks) nextTick(task);
}

/** Runs tasks in order and almost at once, but lets the event loop turn now and then, or polling would starve timers. */
function soon(task: Task): void {
  // No fake timer replaces `scheduler.yield`.
  if (++tasksThisTurn === TASKS_PER_TURN / 2) void scheduler.yield().then(startTurn);
  if (tasksThisTurn < TASKS_PER_TURN) nextTick(task);
  else postponed.push(task);
}
