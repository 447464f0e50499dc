package dev.redisrecipes.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.embedded.commands.Commands;
import dev.redisrecipes.embedded.engine.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class CommandListTest {
  @Test
  void theManualListsTheCommandTable() throws IOException {
    String manual = Files.readString(Path.of("../docs/embedded-server.md")).replaceAll("\\s+", " ");
    for (boolean refused : new boolean[] {false, true}) {
      String names =
          Commands.TABLE.all().stream()
              .filter(
                  command ->
                      command.is(Command.Flag.REFUSED) == refused
                          && !command.name().endsWith("|help"))
              .map(command -> command.name().replace('|', ' ').toUpperCase(Locale.ROOT))
              .collect(Collectors.joining(", "));
      assertThat(manual.contains(names)).as("The manual has this list: %s", names).isTrue();
    }
  }
}
