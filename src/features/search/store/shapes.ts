import { ReplyError, type Bytes } from '../../../protocol/reply';
import type { Json } from '../../../types/json/value';
import { fail } from '../arguments';
import { Shape } from '../geometry/shape';
import { PLANE, SPHERE } from '../geometry/surface';
import type { Field } from '../schema/definition';
import { isList, refuseType, textsOf, type FieldStore } from './field-store';
import { renumbered, type Renumbering } from './vocabulary';

/** How a stored shape may stand to a query's. FT.EXPLAIN numbers them from 1 in this order. */
export const RELATIONS = {
  CONTAINS: (stored: Shape, query: Shape): boolean => query.isWithin(stored),
  WITHIN: (stored: Shape, query: Shape): boolean => stored.isWithin(query),
  DISJOINT: (stored: Shape, query: Shape): boolean => !stored.intersects(query),
  INTERSECTS: (stored: Shape, query: Shape): boolean => stored.intersects(query),
};

export type Relation = keyof typeof RELATIONS;

/** A GEOSHAPE field. */
export class ShapeStore implements FieldStore<Bytes> {
  private ids: number[] = [];
  private shapes: Shape[] = [];

  constructor(private readonly field: Field) {}

  fromHash(value: Bytes): Bytes[] {
    return [value];
  }

  fromJson(selected: Json[]): Bytes[] {
    return isList(selected) ? refuseType(selected) : textsOf(selected);
  }

  add(id: number, texts: Bytes[]): Bytes | void {
    for (const text of texts) {
      const shape = this.parse(text);
      if (shape instanceof ReplyError) return `Error indexing geoshape: ${shape.message}`;
      this.shapes.push(shape);
      this.ids.push(id);
    }
  }

  renumber(newIds: Renumbering): void {
    this.shapes = this.shapes.filter((_, entry) => newIds[this.ids[entry]] > 0);
    this.ids = renumbered(this.ids, newIds);
  }

  idsRelated(relation: Relation, text: Bytes): number[] {
    const query = this.parse(text);
    if (query instanceof ReplyError) return fail(`Error querying geoshape index: ${query.message}`);
    return this.ids.filter((_, entry) => RELATIONS[relation](this.shapes[entry], query));
  }

  private parse(text: Bytes): Shape | ReplyError {
    try {
      return Shape.parse(text, this.field.flags.has('FLAT') ? PLANE : SPHERE);
    } catch (error) {
      if (error instanceof ReplyError) return error;
      throw error;
    }
  }
}
