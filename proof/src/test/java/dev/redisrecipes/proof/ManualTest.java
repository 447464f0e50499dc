package dev.redisrecipes.proof;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compiles each Java snippet of the manual, as statements or as members of a class. A page declares
 * what its snippets take for granted in a comment: {@code <!-- given: Email email; -->}.
 */
class ManualTest {
  private static final Pattern SNIPPET = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
  private static final Pattern GIVEN = Pattern.compile("<!-- given:(.*?)-->", Pattern.DOTALL);
  private static final Pattern IMPORT = Pattern.compile("\\bimport (static )?[\\w.*]+;");
  private static final Pattern MEMBER =
      Pattern.compile("(?m)\\A\\s*(//.*\\s*)*(@|(public|private|static|void) )");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");
  private static final String IMPORTS =
      Stream.of(
                  "",
                  ".spi",
                  ".compact",
                  ".counters",
                  ".records",
                  ".locks",
                  ".queues",
                  ".search",
                  ".social",
                  ".web",
                  ".embedded",
                  ".embedded.junit")
              .map(family -> "import dev.redisrecipes" + family + ".*;")
              .collect(Collectors.joining())
          + "import java.time.*; import java.time.temporal.*; import java.util.*; import"
          + " org.junit.jupiter.api.*;import static org.junit.jupiter.api.Assertions.*;";

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
      return Stream.concat(
              Stream.of(Path.of("../README.md")),
              docs.filter(file -> file.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  @Test
  void everySnippetCompiles(@TempDir Path classes) throws IOException {
    List<JavaFileObject> sources = new ArrayList<>();
    for (Path page : pages()) {
      String text = Files.readString(page);
      String given =
          GIVEN.matcher(text).results().map(found -> found.group(1)).collect(Collectors.joining());
      for (MatchResult snippet : SNIPPET.matcher(text).results().toList()) {
        sources.add(source(page, sources.size(), given, snippet.group(1)));
      }
    }
    DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
    ToolProvider.getSystemJavaCompiler()
        .getTask(
            null, null, problems, List.of("-proc:none", "-d", classes.toString()), null, sources)
        .call();

    assertThat(sources).isNotEmpty();
    assertThat(
            problems.getDiagnostics().stream()
                .filter(problem -> problem.getKind() == Diagnostic.Kind.ERROR)
                .map(
                    problem ->
                        problem.getSource().getName() + ": " + problem.getMessage(Locale.ROOT)))
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsSomewhere(Path page) throws IOException {
    for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(anchors(target)).as("headings of %s", target).contains(link.group(2));
      }
    }
  }

  private static JavaFileObject source(Path page, int number, String given, String snippet) {
    String imports =
        IMPORT
            .matcher(given + snippet)
            .results()
            .map(MatchResult::group)
            .collect(Collectors.joining());
    String members =
        MEMBER.matcher(snippet).find()
            ? snippet
            : "Object run() throws Exception { if (true) {\n" + snippet + "} return null; }";
    String code =
        "package snippet%d; %s %s class Given { Recipes recipes; EmbeddedRedis server; %s\n class Snippet {\n%s} }"
            .formatted(
                number,
                IMPORTS,
                imports,
                IMPORT.matcher(given).replaceAll(""),
                IMPORT.matcher(members).replaceAll(""));
    return new SimpleJavaFileObject(
        URI.create("string:/" + page.getFileName() + "/" + number), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return code;
      }
    };
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            heading ->
                heading
                    .replaceAll("[^\\p{L}\\p{N} -]", "")
                    .strip()
                    .replace(' ', '-')
                    .toLowerCase(Locale.ROOT))
        .toList();
  }
}
