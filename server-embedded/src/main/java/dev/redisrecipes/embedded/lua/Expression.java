package dev.redisrecipes.embedded.lua;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** A compiled expression. */
interface Expression {
  Object evaluate(Frame frame);

  /** How an error message names this expression, such as {@code local 'x'}; empty if it cannot. */
  default String description() {
    return "";
  }

  /** An expression that may stand left of {@code =}. */
  interface Assignable extends Expression {
    /** Evaluates what the place depends on, and returns the way to store there. */
    Consumer<Object> locate(Frame frame);
  }

  /** A call or {@code ...}, which gives all its values at the end of a list. */
  interface Multiple extends Expression {
    Object[] evaluateAll(Frame frame);

    @Override
    default Object evaluate(Frame frame) {
      return Values.first(evaluateAll(frame));
    }
  }

  static Object[] evaluateList(List<Expression> list, Frame frame) {
    int last = list.size() - 1;
    Object[] values = new Object[list.size()];
    for (int i = 0; i <= last; i++) {
      if (i == last && list.get(i) instanceof Multiple multiple) {
        Object[] tail = multiple.evaluateAll(frame);
        values = Arrays.copyOf(values, last + tail.length);
        System.arraycopy(tail, 0, values, last, tail.length);
      } else {
        values[i] = list.get(i).evaluate(frame);
      }
    }
    return values;
  }
}
