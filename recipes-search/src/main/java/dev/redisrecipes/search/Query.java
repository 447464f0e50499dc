package dev.redisrecipes.search;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.redisrecipes.spi.Limits;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What to find, in which order, and which page. It is immutable: each method returns a new query.
 * All of its conditions must hold.
 *
 * <pre>{@code
 * Query.parse(box).tag("os", "android").atMost("price", 300).sort(Sort.ascending("price")).countTags("brand")
 * }</pre>
 */
public final class Query {
  private static final int MOST_HITS = 10_000;

  /** A test of one attribute. */
  record Filter(String key, Predicate<Object> accepts) {}

  /** Text is analysed only by the index, which knows the language. */
  List<Consumer<Clauses>> conditions = List.of();

  List<Filter> filters = List.of();
  Map<String, Double> weights = Map.of();
  List<String> countedTags = List.of();
  Sort sort = Sort.relevance();
  int limit = 10;
  Cursor start = Cursor.at(0);

  private Query() {}

  /** Every document, to be narrowed by the other methods. */
  public static Query all() {
    return new Query();
  }

  /**
   * What a person typed into a search box; it never throws. Words must all match, {@code +word} is
   * an alternative to the word before it, {@code -word} excludes, {@code "a phrase"} demands
   * adjacency, and {@code prefix*} matches the start of a word. Blank text matches every document.
   */
  public static Query parse(String typed) {
    return all().with(typed, clauses -> SearchBox.parse(typed, clauses));
  }

  /** Documents with all of these words. No character has a special meaning. */
  public static Query allOf(String words) {
    return all().words(words);
  }

  /**
   * Documents with any of these words, as for a question in natural language. More and rarer words
   * rank higher.
   */
  public static Query anyOf(String words) {
    return all().with(words, clauses -> clauses.requireAny(words));
  }

  /** Requires all of these words. */
  public Query words(String words) {
    return with(words, clauses -> SearchBox.words(words, clauses));
  }

  /** Requires one of the alternatives, each with all of its words. */
  public Query oneOf(String... alternatives) {
    List<String> texts = List.of(alternatives);
    return with(
        texts,
        clauses ->
            clauses.require(texts.stream().map(clauses::words).flatMap(List::stream).toList()));
  }

  /** Requires these words side by side, in one field. */
  public Query phrase(String words) {
    return with(words, clauses -> clauses.require(clauses.phrase(words)));
  }

  /** Requires a word that starts like this. */
  public Query prefix(String start) {
    return with(start, clauses -> clauses.require(clauses.prefix(start)));
  }

  /** Leaves out documents that have all of these words. */
  public Query without(String words) {
    return with(words, clauses -> clauses.exclude(clauses.words(words)));
  }

  /** Leaves out documents that have this phrase. */
  public Query withoutPhrase(String words) {
    return with(words, clauses -> clauses.exclude(clauses.phrase(words)));
  }

  /** Leaves out documents with a word that starts like this. */
  public Query withoutPrefix(String start) {
    return with(start, clauses -> clauses.exclude(clauses.prefix(start)));
  }

  /** Requires one of these values. Call it twice to require two. */
  public Query tag(String name, String... values) {
    return tag(name, Arrays.asList(values));
  }

  /** See {@link #tag(String, String...)}. */
  public Query tag(String name, Collection<String> values) {
    return filter(Attributes.tagKey(name), hasAny(values));
  }

  /** Leaves out documents with any of these values. */
  public Query withoutTag(String name, String... values) {
    return filter(Attributes.tagKey(name), hasAny(Arrays.asList(values)).negate());
  }

  /** Requires a number in this range, both ends included. */
  public Query between(String name, double least, double most) {
    checkArgument(!Double.isNaN(least) && !Double.isNaN(most), "A bound of %s is NaN", name);
    return filter(
        Attributes.numberKey(name),
        value -> value instanceof Double number && number >= least && number <= most);
  }

  public Query atLeast(String name, double least) {
    return between(name, least, Double.POSITIVE_INFINITY);
  }

  public Query atMost(String name, double most) {
    return between(name, Double.NEGATIVE_INFINITY, most);
  }

  public Query above(String name, double bound) {
    return atLeast(name, Math.nextUp(bound));
  }

  public Query below(String name, double bound) {
    return atMost(name, Math.nextDown(bound));
  }

  /**
   * Multiplies a text field's share of the score, which is 1 by default. With 0 the field is not
   * searched.
   */
  public Query weight(String field, double weight) {
    checkArgument(
        Attributes.finite(weight, "weight of " + field) >= 0,
        "The weight of %s is negative",
        field);
    Map<String, Double> more = new HashMap<>(weights);
    more.put(Limits.name(field, "field's name"), weight);
    return changed(copy -> copy.weights = more);
  }

  public Query sort(Sort order) {
    requireNonNull(order, "The sort is null");
    return changed(copy -> copy.sort = order);
  }

  /** Counts, over all matches, the values of these tags. */
  public Query countTags(String... names) {
    Arrays.stream(names).forEach(name -> Limits.name(name, "tag's name"));
    return changed(
        copy ->
            copy.countedTags =
                Stream.concat(countedTags.stream(), Arrays.stream(names)).distinct().toList());
  }

  /** The size of a page, from 0 to 10,000; 10 by default. */
  public Query limit(int hits) {
    Limits.between(hits, 0, MOST_HITS, "limit");
    return changed(copy -> copy.limit = hits);
  }

  /** Skips this many hits. */
  public Query offset(int hits) {
    Limits.between(hits, 0, Integer.MAX_VALUE, "offset");
    return changed(copy -> copy.start = Cursor.at(hits));
  }

  /** Continues from {@link Results#next} of the same query. */
  public Query after(String cursor) {
    return changed(copy -> copy.start = Cursor.decode(cursor));
  }

  double weightOf(String field) {
    return weights.getOrDefault(field, 1.0);
  }

  private static Predicate<Object> hasAny(Collection<String> values) {
    Set<String> wanted = Set.copyOf(values);
    return value -> {
      List<?> tags = (List<?>) value;
      for (int i = 0; i < tags.size(); i++) {
        if (wanted.contains(tags.get(i))) {
          return true;
        }
      }
      return false;
    };
  }

  private Query with(Object text, Consumer<Clauses> condition) {
    requireNonNull(text, "The query's text is null");
    return changed(copy -> copy.conditions = plus(conditions, condition));
  }

  private Query filter(String key, Predicate<Object> accepts) {
    return changed(copy -> copy.filters = plus(filters, new Filter(key, accepts)));
  }

  private static <T> List<T> plus(List<T> list, T item) {
    return ImmutableList.<T>builder().addAll(list).add(item).build();
  }

  private Query changed(Consumer<Query> change) {
    Query copy = new Query();
    copy.conditions = conditions;
    copy.filters = filters;
    copy.weights = weights;
    copy.countedTags = countedTags;
    copy.sort = sort;
    copy.limit = limit;
    copy.start = start;
    change.accept(copy);
    return copy;
  }
}
