package dev.redisrecipes.embedded.scripting;

import dev.redisrecipes.embedded.lua.Arguments;
import dev.redisrecipes.embedded.lua.LuaTable;
import java.util.HexFormat;
import java.util.function.IntBinaryOperator;

/** The {@code bit} library, which works on 32-bit integers. */
final class BitLibrary {
  private BitLibrary() {}

  static LuaTable create() {
    LuaTable library = new LuaTable();
    library.define("tobit", args -> (double) bits(args, 1));
    library.define("bnot", args -> (double) ~bits(args, 1));
    library.define("bswap", args -> (double) Integer.reverseBytes(bits(args, 1)));
    library.define("band", args -> fold(args, (a, b) -> a & b));
    library.define("bor", args -> fold(args, (a, b) -> a | b));
    library.define("bxor", args -> fold(args, (a, b) -> a ^ b));
    library.define("lshift", args -> (double) (bits(args, 1) << bits(args, 2)));
    library.define("rshift", args -> (double) (bits(args, 1) >>> bits(args, 2)));
    library.define("arshift", args -> (double) (bits(args, 1) >> bits(args, 2)));
    library.define("rol", args -> (double) Integer.rotateLeft(bits(args, 1), bits(args, 2)));
    library.define("ror", args -> (double) Integer.rotateRight(bits(args, 1), bits(args, 2)));
    return library.define("tohex", BitLibrary::toHex);
  }

  /**
   * Adding this constant rounds a number, and leaves it modulo 2^32 in the low bits of the double.
   */
  private static int bits(Arguments args, int position) {
    return (int) Double.doubleToRawLongBits(args.number(position) + 0x1.8p52);
  }

  private static Object fold(Arguments args, IntBinaryOperator operator) {
    int result = bits(args, 1);
    for (int i = 2; i <= args.count(); i++) {
      result = operator.applyAsInt(result, bits(args, i));
    }
    return (double) result;
  }

  private static Object toHex(Arguments args) {
    int value = bits(args, 1);
    long digits = args.count() < 2 ? 8 : bits(args, 2);
    String all = (digits < 0 ? HexFormat.of().withUpperCase() : HexFormat.of()).toHexDigits(value);
    return all.substring(8 - (int) Math.min(8, Math.abs(digits)));
  }
}
