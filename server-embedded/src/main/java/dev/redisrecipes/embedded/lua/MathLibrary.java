package dev.redisrecipes.embedded.lua;

import java.util.Random;

/** The {@code math} library. */
final class MathLibrary {
  private MathLibrary() {}

  static LuaTable create() {
    LuaTable library = new LuaTable().set("pi", Math.PI).set("huge", Double.POSITIVE_INFINITY);
    for (String name :
        "abs ceil floor sqrt exp log log10 sin cos tan asin acos atan sinh cosh tanh deg rad"
            .split(" ", -1)) {
      library.define(name, args -> unary(name, args.number(1)));
    }
    library.define("pow", args -> Math.pow(args.number(1), args.number(2)));
    library.define("atan2", args -> Math.atan2(args.number(1), args.number(2)));
    library.define("fmod", args -> args.number(1) % args.number(2)).set("mod", library.get("fmod"));
    library.define("ldexp", args -> Math.scalb(args.number(1), args.integer(2)));
    library.define("max", args -> extreme(args, 1)).define("min", args -> extreme(args, -1));
    library.defineMany("modf", args -> wholeAndFraction(args.number(1)));
    library.defineMany("frexp", args -> mantissaAndExponent(args.number(1)));
    Random random = new Random(0);
    library.define("random", args -> random(random, args));
    library.defineMany(
        "randomseed",
        args -> {
          random.setSeed(args.integer(1));
          return Values.of();
        });
    return library;
  }

  private static double unary(String name, double x) {
    return switch (name) {
      case "abs" -> Math.abs(x);
      case "ceil" -> Math.ceil(x);
      case "floor" -> Math.floor(x);
      case "sqrt" -> Math.sqrt(x);
      case "exp" -> Math.exp(x);
      case "log" -> Math.log(x);
      case "log10" -> Math.log10(x);
      case "sin" -> Math.sin(x);
      case "cos" -> Math.cos(x);
      case "tan" -> Math.tan(x);
      case "asin" -> Math.asin(x);
      case "acos" -> Math.acos(x);
      case "atan" -> Math.atan(x);
      case "sinh" -> Math.sinh(x);
      case "cosh" -> Math.cosh(x);
      case "tanh" -> Math.tanh(x);
      case "deg" -> Math.toDegrees(x);
      case "rad" -> Math.toRadians(x);
      default -> throw new IllegalArgumentException(name);
    };
  }

  private static double extreme(Arguments args, int direction) {
    double best = args.number(1);
    for (int i = 2; i <= args.count(); i++) {
      if (args.number(i) * direction > best * direction) {
        best = args.number(i);
      }
    }
    return best;
  }

  private static Object[] wholeAndFraction(double x) {
    double whole = x < 0 ? Math.ceil(x) : Math.floor(x);
    return Values.of(whole, Double.isInfinite(x) ? 0.0 : x - whole);
  }

  private static Object[] mantissaAndExponent(double x) {
    if (x == 0 || !Double.isFinite(x)) {
      return Values.of(x, 0.0);
    }
    int lift = Math.abs(x) < Double.MIN_NORMAL ? 64 : 0;
    int exponent = Math.getExponent(Math.scalb(x, lift)) + 1 - lift;
    return Values.of(Math.scalb(x, -exponent), (double) exponent);
  }

  private static double random(Random random, Arguments args) {
    if (args.count() == 0) {
      return random.nextDouble();
    }
    if (args.count() > 2) {
      throw new LuaError("wrong number of arguments");
    }
    double low = args.count() == 1 ? 1 : args.integer(1);
    double high = args.integer(args.count());
    if (low > high) {
      throw args.bad(args.count(), "interval is empty");
    }
    return low + Math.floor(random.nextDouble() * (high - low + 1));
  }
}
