package dev.redisrecipes.embedded.lua;

import static dev.redisrecipes.embedded.lua.Nil.NIL;

import dev.redisrecipes.embedded.lua.Statement.Flow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What each kind of statement does. */
final class Statements {
  private Statements() {}

  static Statement sequence(List<Statement> list) {
    Statement[] steps = list.toArray(Statement[]::new);
    return frame -> {
      for (Statement step : steps) {
        Flow flow = step.execute(frame);
        if (flow != Flow.NEXT) {
          return flow;
        }
      }
      return Flow.NEXT;
    };
  }

  static Statement branch(Expression condition, Statement then, Statement otherwise) {
    return frame -> (Values.isTrue(condition.evaluate(frame)) ? then : otherwise).execute(frame);
  }

  static Statement whileLoop(Expression condition, Statement body) {
    return frame -> {
      Flow flow = Flow.NEXT;
      while (flow == Flow.NEXT && Values.isTrue(condition.evaluate(frame))) {
        flow = body.execute(frame);
      }
      return afterLoop(flow);
    };
  }

  static Statement repeatLoop(Statement body, Expression done) {
    return frame -> {
      Flow flow;
      do {
        flow = body.execute(frame);
      } while (flow == Flow.NEXT && !Values.isTrue(done.evaluate(frame)));
      return afterLoop(flow);
    };
  }

  static Statement countingLoop(
      Scope.Local counter, List<Expression> range, Statement body, int line) {
    return frame -> {
      Object[] bounds = {
        range.get(0).evaluate(frame), range.get(1).evaluate(frame), range.get(2).evaluate(frame)
      };
      frame.line = line;
      double start = bound(bounds[0], "initial value");
      double limit = bound(bounds[1], "limit");
      double step = bound(bounds[2], "step");
      Flow flow = Flow.NEXT;
      for (double i = start; flow == Flow.NEXT && (step > 0 ? i <= limit : i >= limit); i += step) {
        counter.declare(frame, i);
        flow = body.execute(frame);
      }
      return afterLoop(flow);
    };
  }

  static Statement iteratingLoop(
      Lua lua, List<Scope.Local> locals, List<Expression> controls, Statement body, int line) {
    return frame -> {
      Arguments state = new Arguments("for", Expression.evaluateList(controls, frame));
      Object position = state.get(3);
      Flow flow = Flow.NEXT;
      while (flow == Flow.NEXT) {
        frame.line = line;
        Object[] values = lua.call(state.get(1), Values.of(state.get(2), position), "");
        position = Values.first(values);
        if (position == NIL) {
          break;
        }
        Scope.Local.declareAll(frame, locals, values);
        flow = body.execute(frame);
      }
      return afterLoop(flow);
    };
  }

  static Statement declare(List<Scope.Local> locals, List<Expression> values) {
    return frame -> {
      Scope.Local.declareAll(frame, locals, Expression.evaluateList(values, frame));
      return Flow.NEXT;
    };
  }

  static Statement assign(List<Expression.Assignable> targets, List<Expression> values) {
    return frame -> {
      List<Consumer<Object>> places = new ArrayList<>(targets.size());
      for (Expression.Assignable target : targets) {
        places.add(target.locate(frame));
      }
      Object[] results = Expression.evaluateList(values, frame);
      for (int i = places.size() - 1; i >= 0; i--) {
        places.get(i).accept(i < results.length ? results[i] : NIL);
      }
      return Flow.NEXT;
    };
  }

  static Statement discard(Expressions.Invocation call) {
    return frame -> {
      call.evaluateAll(frame);
      return Flow.NEXT;
    };
  }

  static Statement returning(List<Expression> values) {
    if (values.size() == 1 && values.get(0) instanceof Expressions.Invocation call) {
      return frame -> {
        frame.results = call.invoke(frame, true);
        return Flow.RETURN;
      };
    }
    return frame -> {
      frame.results = Expression.evaluateList(values, frame);
      return Flow.RETURN;
    };
  }

  private static Flow afterLoop(Flow flow) {
    return flow == Flow.RETURN ? flow : Flow.NEXT;
  }

  private static double bound(Object value, String role) {
    Double number = Values.toNumber(value);
    if (number == null) {
      throw new LuaError("'for' " + role + " must be a number");
    }
    return number;
  }
}
