package dev.redisrecipes.search;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A query's text, analysed: what must match, what must not, and what adds to the score. */
final class Clauses {
  /** One term, terms side by side, or the start of a term. */
  record Leaf(List<String> terms, boolean isPrefix) {
    boolean isPhrase() {
      return terms.size() > 1;
    }
  }

  /**
   * A piece of the query. It matches where all of its leaves do.
   *
   * @param pairs its adjacent unspaced characters, which raise the rank where they are adjacent too
   */
  record Run(List<Leaf> leaves, List<Leaf> pairs, boolean onlyStopWords) {}

  /** In each list, one run must match. */
  final List<List<Run>> required = new ArrayList<>();

  final List<Run> excluded = new ArrayList<>();
  final Set<Leaf> scored = new LinkedHashSet<>();

  /** What to look up. */
  final Set<Lookup> lookups = new LinkedHashSet<>();

  private final Analysis analysis;

  Clauses(Query query, Analysis analysis) {
    this.analysis = analysis;
    query.conditions.forEach(condition -> condition.accept(this));
    if (!required.stream().allMatch(Clauses::onlyStopWords)) {
      required.removeIf(Clauses::onlyStopWords);
    }
    for (List<Run> alternatives : required) {
      for (Run run : alternatives) {
        run.leaves().forEach(this::need);
        if (query.sort.needsRelevance()) {
          scored.addAll(run.leaves());
          scored.addAll(run.pairs());
        }
      }
    }
    scored.forEach(this::need);
    excluded.forEach(run -> run.leaves().forEach(this::need));
  }

  void require(List<Run> alternatives) {
    required.add(alternatives);
  }

  void requireAny(String text) {
    Run run = run(analysis.words(text + " " + String.join(" ", Compounds.in(text))));
    List<Run> alternatives = new ArrayList<>();
    for (Leaf leaf : run.leaves()) {
      alternatives.add(
          new Run(
              List.of(leaf),
              alternatives.isEmpty() ? run.pairs() : List.of(),
              run.onlyStopWords()));
    }
    require(alternatives);
  }

  void exclude(List<Run> alternatives) {
    excluded.addAll(alternatives);
  }

  /** Each of these gives the ways in which a text can match, and none if it has no word. */
  List<Run> words(String text) {
    return spellings(text, Clauses::run);
  }

  List<Run> phrase(String text) {
    List<Word> words = analysis.words(text);
    return words.isEmpty() ? List.of() : List.of(new Run(List.of(leaf(words)), List.of(), false));
  }

  List<Run> prefix(String text) {
    return spellings(text, Clauses::prefixRun);
  }

  private List<Run> spellings(String text, Function<List<Word>, Run> run) {
    return Stream.of(text, Compounds.closeUp(text))
        .distinct()
        .map(analysis::words)
        .filter(words -> !words.isEmpty())
        .map(run)
        .toList();
  }

  private static Run prefixRun(List<Word> words) {
    if (words.get(words.size() - 1).isUnspaced()) {
      return run(words);
    }
    Run before = run(words.subList(0, words.size() - 1));
    List<Leaf> leaves = new ArrayList<>(before.leaves());
    leaves.add(new Leaf(List.of(words.get(words.size() - 1).written()), true));
    return new Run(leaves, before.pairs(), false);
  }

  private static Run run(List<Word> words) {
    Set<Leaf> leaves = new LinkedHashSet<>();
    Set<Leaf> stopWords = new LinkedHashSet<>();
    List<Leaf> pairs = new ArrayList<>();
    int from = 0;
    while (from < words.size()) {
      int to = from + 1;
      while (to < words.size() && words.get(to).joined()) {
        to++;
      }
      Word word = words.get(from);
      (word.isStop() && to == from + 1 ? stopWords : leaves).add(leaf(words.subList(from, to)));
      if (from > 0 && word.isUnspaced() && words.get(from - 1).isUnspaced()) {
        pairs.add(leaf(words.subList(from - 1, from + 1)));
      }
      from = to;
    }
    return new Run(List.copyOf(leaves.isEmpty() ? stopWords : leaves), pairs, leaves.isEmpty());
  }

  private static Leaf leaf(List<Word> words) {
    return new Leaf(List.copyOf(Lists.transform(words, Word::term)), false);
  }

  private static boolean onlyStopWords(List<Run> alternatives) {
    return !alternatives.isEmpty() && alternatives.stream().allMatch(Run::onlyStopWords);
  }

  private void need(Leaf leaf) {
    leaf.terms().forEach(term -> lookups.add(Lookup.of(leaf, term)));
  }
}
