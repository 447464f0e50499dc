package dev.redisrecipes.embedded;

import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Draws small Lua programs that mix every operator and much of the libraries, whatever the types.
 */
final class LuaGenerator {
  private static final List<String> ATOMS =
      List.of(
          "a",
          "b",
          "c",
          "t",
          "t[1]",
          "t.k",
          "#t",
          "nil",
          "true",
          "1",
          "2",
          "7",
          "3",
          "0.5",
          "1e15",
          "255",
          "'10'",
          "'a b'",
          "'Hello, x=42'",
          "''",
          "'0x1f'",
          "{}",
          "{3, 1, 2}");
  private static final List<String> FORMS =
      List.of(
          "(@ + @)",
          "(@ - @)",
          "(@ * @)",
          "(@ / 4)",
          "(@ % 3)",
          "(@ ^ 2)",
          "(@ .. @)",
          "(@ == @)",
          "(@ ~= @)",
          "(@ < @)",
          "(@ >= @)",
          "(@ and @)",
          "(@ or @)",
          "(not @)",
          "#(@)",
          "f(@)",
          "(f(@, @))",
          "select('#', f(@))",
          "type(@)",
          "tonumber((@))",
          "math.floor(@)",
          "math.max(@, @)",
          "math.fmod(@, 4)",
          "string.len(@)",
          "string.upper(@)",
          "string.sub(@, 2, -2)",
          "string.rep(@, 2)",
          "string.byte(@, 1, 2)",
          "string.reverse(@)",
          "string.find(@, '%d+')",
          "string.match(@, '(%a+)%W*(%w?)')",
          "string.gsub(@, '[%s,]', @)",
          "string.format('%5.2f|%d|%s|%g', @, @, @, @)",
          "table.concat({@, @}, '-')",
          "unpack({@, @})",
          "bit.band(@, 77)",
          "bit.tohex(@)",
          "cjson.encode({@})",
          "cjson.decode(@)",
          "cmsgpack.unpack(cmsgpack.pack(@))",
          "struct.pack('>I2', @)",
          "(pcall(f, @))");
  private static final List<String> STATEMENTS =
      List.of(
          "a = @",
          "b, c = @, @",
          "t[#t + 1] = @ or 0",
          "t.k = @",
          "if @ then a = @ else b = @ end",
          "for i = 1, 3 do c = (i == 2 and @) or c end",
          "for _, v in ipairs({@, @}) do if not v then break end a = v end",
          "do local a = @ b = a end",
          "do local old, x = f, @ f = function(...) return x, (old(...)) end end",
          "table.insert(t, 1, @ or 0)",
          "b = table.remove(t)");

  private final Random random;

  LuaGenerator(long seed) {
    random = new Random(seed);
  }

  /** Each statement runs protected, and the program returns its variables and its errors. */
  String next() {
    String body =
        Stream.generate(() -> "try(function() " + fill(pick(STATEMENTS), 3) + " end)\n")
            .limit(6)
            .collect(Collectors.joining());
    return """
    local a, b, c, t, log = 4, '5', 'text', {8}, {}
    local f = function(...) return ... end
    local function try(step) local ok, e = pcall(step) log[#log + 1] = ok and 'ok' or e end
    local function show(v) return type(v) == 'table' and 'table' or (tostring(v):gsub('^%-0$', '0')) end
    """
        + body
        + "return {show(a), show(b), show(c), show(t[1]), show(t.k), log}";
  }

  private String fill(String form, int depth) {
    return Pattern.compile("@")
        .matcher(form)
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    depth == 0 || random.nextInt(3) == 0
                        ? pick(ATOMS)
                        : fill(pick(FORMS), depth - 1)));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
