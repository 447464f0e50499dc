package dev.redisrecipes.embedded.lua;

import static dev.redisrecipes.embedded.lua.Nil.NIL;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Compiles source text, in one pass, to a tree of {@link Statement}s and {@link Expression}s. */
final class Parser {
  private static final int MAX_NESTING = 200;
  private static final int UNARY_PRECEDENCE = 7;
  private static final Set<String> BLOCK_ENDS = Set.of("else", "elseif", "end", "until", Lexer.END);

  private final Lua lua;
  private final String chunk;
  private final Lexer tokens;
  private Scope scope = new Scope(null);
  private int nesting;

  Parser(Lua lua, String source, String chunk) {
    this.lua = lua;
    this.chunk = chunk;
    this.tokens = new Lexer(source, chunk);
  }

  Closure.Code parseChunk() {
    scope.variadic = true;
    Statement body = block();
    tokens.expect(Lexer.END);
    return new Closure.Code(chunk, List.of(), true, scope.slotCount, body);
  }

  private Statement block() {
    int mark = scope.mark();
    Statement block = statements();
    scope.forgetSince(mark);
    return block;
  }

  private Statement statements() {
    descend();
    List<Statement> list = new ArrayList<>();
    boolean mustEnd = false;
    while (!mustEnd && !BLOCK_ENDS.contains(tokens.kind())) {
      mustEnd = tokens.is("return") || tokens.is("break");
      list.add(statement());
      tokens.accept(";");
    }
    nesting--;
    return Statements.sequence(list);
  }

  private Statement statement() {
    int line = tokens.line();
    return switch (tokens.kind()) {
      case "if" -> conditional(line);
      case "while" -> whileLoop(line);
      case "do" -> doBlock("do", line);
      case "for" -> forLoop(line);
      case "repeat" -> repeatLoop(line);
      case "function" -> namedFunction(line);
      case "local" -> local(line);
      case "return" -> returning();
      case "break" -> breaking();
      default -> callOrAssignment();
    };
  }

  private Statement conditional(int line) {
    tokens.take();
    Expression condition = expression();
    tokens.expect("then");
    Statement then = block();
    if (tokens.is("elseif")) {
      return Statements.branch(condition, then, conditional(line));
    }
    Statement otherwise = tokens.accept("else") ? block() : Statements.sequence(List.of());
    tokens.expectClosing("end", "if", line);
    return Statements.branch(condition, then, otherwise);
  }

  private Statement doBlock(String opener, int line) {
    tokens.expect("do");
    Statement body = block();
    tokens.expectClosing("end", opener, line);
    return body;
  }

  private Statement loopBody(Supplier<Statement> parse) {
    scope.loopDepth++;
    Statement body = parse.get();
    scope.loopDepth--;
    return frame -> {
      lua.step();
      return body.execute(frame);
    };
  }

  private Statement whileLoop(int line) {
    tokens.take();
    return Statements.whileLoop(expression(), loopBody(() -> doBlock("while", line)));
  }

  private Statement repeatLoop(int line) {
    tokens.take();
    int mark = scope.mark();
    Statement body = loopBody(this::statements);
    tokens.expectClosing("until", "repeat", line);
    Expression done = expression();
    scope.forgetSince(mark);
    return Statements.repeatLoop(body, done);
  }

  private Statement forLoop(int line) {
    tokens.take();
    List<String> names = names();
    boolean numeric = names.size() == 1 && tokens.accept("=");
    if (!numeric && !tokens.accept("in")) {
      throw tokens.error(names.size() == 1 ? "'=' or 'in' expected" : "'in' expected");
    }
    List<Expression> controls = numeric ? range() : expressions();
    int mark = scope.mark();
    List<Scope.Local> locals = declare(names);
    Statement body = loopBody(() -> doBlock("for", line));
    scope.forgetSince(mark);
    return numeric
        ? Statements.countingLoop(locals.get(0), controls, body, line)
        : Statements.iteratingLoop(lua, locals, controls, body, line);
  }

  private List<Expression> range() {
    Expression start = expression();
    tokens.expect(",");
    return List.of(
        start, expression(), tokens.accept(",") ? expression() : new Expressions.Constant(1.0));
  }

  private Statement namedFunction(int line) {
    tokens.take();
    Expression.Assignable target = variable();
    while (tokens.accept(".")) {
      target = field(target);
    }
    boolean method = tokens.accept(":");
    if (method) {
      target = field(target);
    }
    return Statements.assign(List.of(target), List.of(function(method, line)));
  }

  private Statement local(int line) {
    tokens.take();
    if (tokens.accept("function")) {
      Scope.Local local = scope.declare(tokens.name());
      return Statements.sequence(
          List.of(
              Statements.declare(List.of(local), List.of()),
              Statements.assign(List.of(local), List.of(function(false, line)))));
    }
    List<String> names = names();
    List<Expression> values = tokens.accept("=") ? expressions() : List.of();
    return Statements.declare(declare(names), values);
  }

  private Statement returning() {
    tokens.take();
    return Statements.returning(
        BLOCK_ENDS.contains(tokens.kind()) || tokens.is(";") ? List.of() : expressions());
  }

  private Statement breaking() {
    tokens.take();
    if (scope.loopDepth == 0) {
      throw tokens.error("no loop to break");
    }
    return frame -> Statement.Flow.BREAK;
  }

  private Statement callOrAssignment() {
    Expression first = suffixed();
    if (first instanceof Expressions.Invocation call) {
      return Statements.discard(call);
    }
    List<Expression.Assignable> targets = new ArrayList<>(List.of(assignable(first)));
    while (tokens.accept(",")) {
      targets.add(assignable(suffixed()));
    }
    tokens.expect("=");
    return Statements.assign(targets, expressions());
  }

  private Expression.Assignable assignable(Expression expression) {
    if (expression instanceof Expression.Assignable target) {
      return target;
    }
    throw tokens.error("syntax error");
  }

  private List<String> names() {
    return commaSeparated(tokens::name);
  }

  private List<Expression> expressions() {
    return commaSeparated(this::expression);
  }

  private <T> List<T> commaSeparated(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (tokens.accept(","));
    return items;
  }

  private List<Scope.Local> declare(List<String> names) {
    return names.stream().map(scope::declare).toList();
  }

  private Expression expression() {
    return operation(0);
  }

  /** Parses for as long as the operators bind tighter than {@code floor}. */
  private Expression operation(int floor) {
    descend();
    Expression left;
    if (tokens.is("not") || tokens.is("-") || tokens.is("#")) {
      String operator = tokens.take().kind();
      left = Expressions.unary(lua, operator, operation(UNARY_PRECEDENCE), tokens.previousLine());
    } else {
      left = simple();
    }
    while (precedence(tokens.kind()) > floor) {
      String operator = tokens.take().kind();
      boolean bindsRight = operator.equals("^") || operator.equals("..");
      Expression right = operation(precedence(operator) - (bindsRight ? 1 : 0));
      left = Expressions.binary(lua, operator, left, right, tokens.previousLine());
    }
    nesting--;
    return left;
  }

  private static int precedence(String operator) {
    return switch (operator) {
      case "or" -> 1;
      case "and" -> 2;
      case "<", ">", "<=", ">=", "~=", "==" -> 3;
      case ".." -> 4;
      case "+", "-" -> 5;
      case "*", "/", "%" -> 6;
      case "^" -> 8;
      default -> 0;
    };
  }

  private Expression simple() {
    return switch (tokens.kind()) {
      case Lexer.NUMBER, Lexer.STRING -> new Expressions.Constant(tokens.take().value());
      case "true", "false" -> new Expressions.Constant(tokens.take().kind().equals("true"));
      case "nil" -> {
        tokens.take();
        yield new Expressions.Constant(NIL);
      }
      case "..." -> varargs();
      case "{" -> table();
      case "function" -> function(false, tokens.take().line());
      default -> suffixed();
    };
  }

  private Expression.Multiple varargs() {
    if (!scope.variadic) {
      throw tokens.error("cannot use '...' outside a vararg function");
    }
    tokens.take();
    return frame -> frame.varargs;
  }

  private Expression suffixed() {
    Expression result = primary();
    while (true) {
      int line = tokens.line();
      if (tokens.accept(".")) {
        result = field(result);
      } else if (tokens.accept("[")) {
        result = new Expressions.Index(lua, result, bracketedKey(), "field", line);
      } else if (tokens.accept(":")) {
        result = new Expressions.Invocation(lua, result, tokens.name(), arguments(), line);
      } else if (tokens.is("(") || tokens.is("{") || tokens.is(Lexer.STRING)) {
        result = new Expressions.Invocation(lua, result, null, arguments(), line);
      } else {
        return result;
      }
    }
  }

  private Expression primary() {
    if (tokens.is(Lexer.NAME)) {
      return variable();
    }
    int line = tokens.line();
    if (!tokens.accept("(")) {
      throw tokens.error("unexpected symbol");
    }
    Expression inner = expression();
    tokens.expectClosing(")", "(", line);
    return new Expressions.Parenthesized(inner);
  }

  private Expression.Assignable variable() {
    int line = tokens.line();
    String name = tokens.name();
    Scope.Variable variable = scope.find(name);
    return variable != null
        ? variable
        : new Expressions.Index(
            lua,
            new Expressions.Constant(lua.globals()),
            new Expressions.Constant(name),
            "global",
            line);
  }

  private Expression.Assignable field(Expression table) {
    return new Expressions.Index(
        lua, table, new Expressions.Constant(tokens.name()), "field", tokens.previousLine());
  }

  private Expression bracketedKey() {
    Expression key = expression();
    tokens.expect("]");
    return key;
  }

  private List<Expression> arguments() {
    if (tokens.is("{") || tokens.is(Lexer.STRING)) {
      return List.of(simple());
    }
    int line = tokens.line();
    if (!tokens.is("(")) {
      throw tokens.error("function arguments expected");
    }
    if (line != tokens.previousLine()) {
      throw tokens.error("ambiguous syntax (function call x new statement)");
    }
    tokens.take();
    List<Expression> arguments = tokens.is(")") ? List.of() : expressions();
    tokens.expectClosing(")", "(", line);
    return arguments;
  }

  private Expression table() {
    int line = tokens.take().line();
    List<Expressions.TableField> fields = new ArrayList<>();
    while (!tokens.is("}")) {
      Expression key = null;
      if (tokens.accept("[")) {
        key = bracketedKey();
      } else if (tokens.is(Lexer.NAME) && tokens.nextIs("=")) {
        key = new Expressions.Constant(tokens.name());
      }
      if (key != null) {
        tokens.expect("=");
      }
      fields.add(new Expressions.TableField(key, expression()));
      if (!tokens.accept(",") && !tokens.accept(";")) {
        break;
      }
    }
    tokens.expectClosing("}", "{", line);
    return Expressions.table(fields, line);
  }

  private Expression function(boolean method, int line) {
    Scope outer = scope;
    Scope inner = new Scope(outer);
    scope = inner;
    List<String> names = new ArrayList<>(method ? List.of("self") : List.of());
    tokens.expect("(");
    if (!tokens.is(")")) {
      do {
        inner.variadic = tokens.accept("...");
        if (!inner.variadic) {
          names.add(tokens.name());
        }
      } while (!inner.variadic && tokens.accept(","));
    }
    tokens.expect(")");
    List<Scope.Local> parameters = declare(names);
    Statement body = block();
    tokens.expectClosing("end", "function", line);
    scope = outer;
    return Expressions.closure(
        lua,
        new Closure.Code(chunk, parameters, inner.variadic, inner.slotCount, body),
        inner.captures);
  }

  private void descend() {
    if (++nesting > MAX_NESTING) {
      throw LuaError.of(chunk + ":" + tokens.line() + ": chunk has too many syntax levels");
    }
  }
}
