package dev.redisrecipes.embedded.lua;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What each kind of expression does. */
final class Expressions {
  private Expressions() {}

  record Constant(Object value) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      return value;
    }
  }

  /** Cuts a call to one value, and cannot be assigned to. */
  record Parenthesized(Expression inner) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      return inner.evaluate(frame);
    }

    @Override
    public String description() {
      return inner.description();
    }
  }

  /** One item of a table constructor; a positional one has no key. */
  record TableField(@Nullable Expression key, Expression value) {}

  record Index(Lua lua, Expression table, Expression key, String kind, int line)
      implements Expression.Assignable {
    @Override
    public Object evaluate(Frame frame) {
      Object target = table.evaluate(frame);
      Object name = key.evaluate(frame);
      frame.line = line;
      return Operators.index(lua, target, name, table);
    }

    @Override
    public Consumer<Object> locate(Frame frame) {
      Object target = table.evaluate(frame);
      Object name = key.evaluate(frame);
      return value -> {
        frame.line = line;
        Operators.store(lua, target, name, value, table);
      };
    }

    @Override
    public String description() {
      return kind
          + " '"
          + (key instanceof Constant constant && constant.value() instanceof String name
              ? name
              : "?")
          + "'";
    }
  }

  record Invocation(
      Lua lua, Expression target, @Nullable String method, List<Expression> arguments, int line)
      implements Expression.Multiple {
    @Override
    public Object[] evaluateAll(Frame frame) {
      return invoke(frame, false);
    }

    /** In tail position, leaves a Lua callee in the frame and returns its arguments. */
    Object[] invoke(Frame frame, boolean tail) {
      Object receiver = target.evaluate(frame);
      frame.line = line;
      Object callee = method == null ? receiver : Operators.index(lua, receiver, method, target);
      Object[] values = Expression.evaluateList(arguments, frame);
      if (method != null) {
        values = Lua.prepend(receiver, values);
      }
      frame.line = line;
      if (tail && callee instanceof Closure closure) {
        frame.tailCall = closure;
        return values;
      }
      if (callee instanceof LuaFunction function) {
        Object[] results = function.call(values);
        lua.weigh(Values.first(results));
        return results;
      }
      return lua.call(
          callee, values, method == null ? target.description() : "method '" + method + "'");
    }
  }

  static Expression closure(Lua lua, Closure.Code code, List<Scope.Variable> captures) {
    return frame -> {
      Frame.Cell[] cells = new Frame.Cell[captures.size()];
      for (int i = 0; i < cells.length; i++) {
        cells[i] = captures.get(i).cell(frame);
      }
      return new Closure(lua, code, cells);
    };
  }

  static Expression table(List<TableField> fields, int line) {
    return frame -> {
      List<Object> items = new ArrayList<>();
      List<Object> pairs = new ArrayList<>();
      for (int i = 0; i < fields.size(); i++) {
        TableField field = fields.get(i);
        Expression key = field.key();
        if (key != null) {
          Collections.addAll(pairs, key.evaluate(frame), field.value().evaluate(frame));
        } else if (i == fields.size() - 1
            && field.value() instanceof Expression.Multiple multiple) {
          Collections.addAll(items, multiple.evaluateAll(frame));
        } else {
          items.add(field.value().evaluate(frame));
        }
      }
      frame.line = line;
      LuaTable table = LuaTable.listOf(items);
      for (int i = 0; i < pairs.size(); i += 2) {
        boolean positional =
            pairs.get(i) instanceof Double n && n >= 1 && n <= items.size() && n == n.intValue();
        if (!positional) {
          table.set(pairs.get(i), pairs.get(i + 1));
        }
      }
      return table;
    };
  }

  static Expression unary(Lua lua, String operator, Expression operand, int line) {
    if (operator.equals("not")) {
      return frame -> !Values.isTrue(operand.evaluate(frame));
    }
    boolean length = operator.equals("#");
    return frame -> {
      Object value = operand.evaluate(frame);
      frame.line = line;
      return length
          ? Operators.length(value, operand)
          : Operators.arithmetic(lua, Operators.Arithmetic.UNM, value, value, operand, operand);
    };
  }

  static Expression binary(Lua lua, String operator, Expression left, Expression right, int line) {
    if (operator.equals("and") || operator.equals("or")) {
      boolean decisive = operator.equals("or");
      return frame -> {
        Object first = left.evaluate(frame);
        return Values.isTrue(first) == decisive ? first : right.evaluate(frame);
      };
    }
    BinaryOperator<Object> operation =
        switch (operator) {
          case "==" -> (a, b) -> Operators.equal(lua, a, b);
          case "~=" -> (a, b) -> !Operators.equal(lua, a, b);
          case "<" -> (a, b) -> Operators.less(lua, a, b);
          case ">" -> (a, b) -> Operators.less(lua, b, a);
          case "<=" -> (a, b) -> Operators.lessOrEqual(lua, a, b);
          case ">=" -> (a, b) -> Operators.lessOrEqual(lua, b, a);
          case ".." -> (a, b) -> Operators.concatenate(lua, a, b, left, right);
          default -> {
            Operators.Arithmetic kind = Operators.Arithmetic.of(operator);
            yield (a, b) -> Operators.arithmetic(lua, kind, a, b, left, right);
          }
        };
    return frame -> {
      Object a = left.evaluate(frame);
      Object b = right.evaluate(frame);
      frame.line = line;
      return operation.apply(a, b);
    };
  }
}
