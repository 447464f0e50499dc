package dev.redisrecipes.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.redisrecipes.embedded.lua.Lua;
import dev.redisrecipes.embedded.lua.LuaError;
import dev.redisrecipes.embedded.protocol.CommandError;
import dev.redisrecipes.embedded.protocol.RequestReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.util.List;

/**
 * Entry points for Jazzer; docs/embedded-server.md has the command. Anything but the declared error
 * is a fault.
 */
public final class FuzzTargets {
  private FuzzTargets() {}

  /** The protocol reader, fed in small pieces. */
  public static final class Requests {
    private Requests() {}

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      RequestReader reader = new RequestReader();
      try {
        for (int at = 0, piece = 1 + bytes.length / 4; at < bytes.length; at += piece) {
          ReadableByteChannel channel =
              Channels.newChannel(
                  new ByteArrayInputStream(bytes, at, Math.min(piece, bytes.length - at)));
          while (reader.readFrom(channel)) {
            for (List<String> words = reader.next(1 << 20);
                words != null;
                words = reader.next(1 << 20)) {
              if (words.isEmpty()) {
                throw new AssertionError("A request has no words");
              }
            }
          }
        }
      } catch (CommandError refusal) {
        if (!refusal.text().startsWith("ERR Protocol error")) {
          throw refusal;
        }
      }
    }
  }

  /** The Lua parser. */
  public static final class Programs {
    private static final Lua LUA = new Lua(() -> {});

    private Programs() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
      try {
        LUA.compile(new String(bytes, ISO_8859_1), "fuzz");
      } catch (LuaError refusal) {
        if (!refusal.getMessage().startsWith("fuzz:")) {
          throw refusal;
        }
      }
    }
  }
}
