import type { Attachment } from '../../kernel/module';
import type { VectorSet } from './vector-set';

/** A server numbers its sets from 0 as it meets them, which VINFO shows. */
export class Uids implements Attachment {
  private known = new WeakMap<VectorSet, number>();
  private next = 0;

  of(set: VectorSet): number {
    let uid = this.known.get(set);
    if (uid === undefined) this.known.set(set, (uid = this.next++));
    return uid;
  }

  reset(): void {
    this.known = new WeakMap();
    this.next = 0;
  }
}
