package dev.redisrecipes.embedded.scripting;

import static dev.redisrecipes.embedded.lua.Nil.NIL;
import static java.util.Objects.requireNonNull;

import dev.redisrecipes.embedded.engine.Engine;
import dev.redisrecipes.embedded.engine.Request;
import dev.redisrecipes.embedded.lua.Arguments;
import dev.redisrecipes.embedded.lua.LuaError;
import dev.redisrecipes.embedded.lua.LuaFunction;
import dev.redisrecipes.embedded.lua.LuaTable;
import dev.redisrecipes.embedded.lua.Values;
import dev.redisrecipes.embedded.protocol.CommandError;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The libraries of functions that a server has loaded. */
public final class Functions {
  private static final String NAME_RULE =
      " names can only contain letters, numbers, or underscores(_) and must be at least one"
          + " character long";

  /** A function that a library has registered. */
  public record Entry(
      String name, @Nullable String description, List<String> flags, LuaFunction callback) {}

  /** A loaded library. */
  public record Library(String name, String code, List<Entry> functions) {}

  final Sandbox sandbox;
  private final Map<String, Library> libraries = new LinkedHashMap<>();
  private final Map<String, Entry> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private Functions(Engine engine) {
    sandbox = new Sandbox(engine, true);
  }

  public static Functions of(Engine engine) {
    return engine.extension(Functions.class, () -> new Functions(engine));
  }

  public static void flush(Engine engine) {
    engine.dropExtension(Functions.class);
  }

  public Collection<Library> libraries() {
    return libraries.values();
  }

  public Entry named(String name) {
    Entry function = byName.get(name);
    refuseIf(function == null, "Function not found");
    return requireNonNull(function);
  }

  public Object run(
      Entry function, Request caller, List<String> keys, List<String> arguments, boolean readOnly) {
    ScriptRun run = new ScriptRun(caller, keys, arguments, function.flags(), readOnly);
    return sandbox.execute(function.name(), function.callback(), run, run.keys, run.arguments);
  }

  /** Loads all of a library or nothing, and returns its name. */
  public String load(String code, boolean replaces) {
    refuseIf(!code.startsWith("#!"), "Missing library metadata");
    Shebang shebang = Shebang.parse(code, "ERR Invalid library metadata");
    String name = nameIn(shebang);
    refuseIf(
        !shebang.engine().equalsIgnoreCase("lua"), "Engine '" + shebang.engine() + "' not found");
    Library old = libraries.get(name);
    refuseIf(old != null && !replaces, "Library '" + name + "' already exists");
    List<Entry> functions = register(shebang.body());
    refuseIf(functions.isEmpty(), "No functions registered");
    for (Entry function : functions) {
      refuseIf(
          byName.containsKey(function.name())
              && (old == null || !old.functions().contains(byName.get(function.name()))),
          "Function " + function.name() + " already exists");
    }
    if (old != null) {
      delete(name);
    }
    libraries.put(name, new Library(name, code, functions));
    functions.forEach(function -> byName.put(function.name(), function));
    return name;
  }

  public void delete(String name) {
    Library library = libraries.remove(name);
    refuseIf(library == null, "Library not found");
    requireNonNull(library).functions().forEach(function -> byName.remove(function.name()));
  }

  private static String nameIn(Shebang shebang) {
    String name = null;
    for (String option : shebang.options()) {
      refuseIf(
          !option.regionMatches(true, 0, "name=", 0, 5), "Invalid metadata value given: " + option);
      refuseIf(name != null, "Invalid metadata value, name argument was given multiple times");
      name = option.substring(5).replaceFirst("^\"(.*)\"$", "$1");
    }
    refuseIf(name == null, "Library name was not given");
    refuseIf(!requireNonNull(name).matches("\\w+"), "Library" + NAME_RULE);
    return name;
  }

  private List<Entry> register(String body) {
    LuaFunction program;
    try {
      program = sandbox.lua.compile(body, "user_function");
    } catch (LuaError error) {
      throw new CommandError("ERR Error compiling function: " + error.getMessage());
    }
    Map<String, Entry> registered = new LinkedHashMap<>();
    LuaTable redis =
        RedisLibrary.withoutCommands()
            .defineMany(
                "register_function",
                args -> {
                  Entry function = entry(args);
                  raiseIf(!function.name().matches("\\w+"), "Library" + NAME_RULE);
                  raiseIf(
                      registered.put(function.name(), function) != null,
                      "Function already exists in the library");
                  return Values.of();
                });
    redis.setMetatable(
        new LuaTable()
            .define(
                "__index",
                args -> {
                  throw new LuaError(
                      "Script attempted to access nonexistent global variable '"
                          + args.text(2)
                          + "'");
                }));
    redis.freeze();
    try {
      sandbox.load(program, redis);
    } catch (LuaError error) {
      throw new CommandError("ERR Error registering functions: ERR " + error.getMessage());
    }
    return List.copyOf(registered.values());
  }

  private static Entry entry(Arguments args) {
    raiseIf(
        args.count() < 1 || args.count() > 2,
        "wrong number of arguments to redis.register_function");
    if (args.count() == 2) {
      raiseIf(
          Values.toText(args.get(1)) == null,
          "first argument to redis.register_function must be a string");
      raiseIf(
          !(args.get(2) instanceof LuaFunction),
          "second argument to redis.register_function must be a function");
      return new Entry(args.text(1), null, List.of(), args.function(2));
    }
    raiseIf(
        !(args.get(1) instanceof LuaTable),
        "calling redis.register_function with a single argument is only applicable to Lua table"
            + " (representing named arguments).");
    LuaTable named = args.table(1);
    named.forEach(Functions::checkNamedArgument);
    raiseIf(
        named.get("function_name") == NIL,
        "redis.register_function must get a function name argument");
    raiseIf(named.get("callback") == NIL, "redis.register_function must get a callback argument");
    Set<String> flags = new HashSet<>();
    if (named.get("flags") instanceof LuaTable given) {
      given.forEach((index, flag) -> flags.add(Values.display(flag).toLowerCase(Locale.ROOT)));
    }
    raiseIf(!Shebang.FLAGS.containsAll(flags), "unknown flag given");
    return new Entry(
        Values.display(named.get("function_name")),
        Values.toText(named.get("description")),
        Shebang.FLAGS.stream().filter(flags::contains).toList(),
        (LuaFunction) named.get("callback"));
  }

  private static void checkNamedArgument(Object name, Object value) {
    switch (Values.display(name)) {
      case "function_name", "description" ->
          raiseIf(
              Values.toText(value) == null,
              name + " argument given to redis.register_function must be a string");
      case "callback" ->
          raiseIf(
              !(value instanceof LuaFunction),
              "callback argument given to redis.register_function must be a function");
      case "flags" ->
          raiseIf(
              !(value instanceof LuaTable),
              "flags argument to redis.register_function must be a table representing function"
                  + " flags");
      default -> throw LuaError.of("unknown argument given to redis.register_function");
    }
  }

  private static void raiseIf(boolean wrong, String why) {
    if (wrong) {
      throw LuaError.of(why);
    }
  }

  private static void refuseIf(boolean wrong, String why) {
    if (wrong) {
      throw new CommandError("ERR " + why);
    }
  }
}
