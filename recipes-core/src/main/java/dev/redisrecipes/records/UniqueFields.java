package dev.redisrecipes.records;

import dev.redisrecipes.spi.Limits;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A store's unique fields. A record claims each value as {@code position:value}, by the fields'
 * order of name.
 */
final class UniqueFields {
  private final SortedMap<String, Boolean> exactByName;
  private final List<String> names;

  UniqueFields(Map<String, Boolean> exactByName) {
    this.exactByName = new TreeMap<>(exactByName);
    this.names = List.copyOf(this.exactByName.keySet());
  }

  List<String> names() {
    return names;
  }

  /** The claim that a field's JSON makes: none, as empty text, for null. */
  String claimOfJson(String field, String json) {
    return Shape.text(json)
        .map(text -> Limits.name(claim(field, text), "unique " + field))
        .orElse("");
  }

  String claim(String field, String text) {
    Boolean exact = exactByName.get(field);
    if (exact == null) {
      throw new IllegalArgumentException(
          "The field " + field + " is not among the unique ones, " + names);
    }
    return (names.indexOf(field) + 1) + ":" + (exact ? text : Folding.identity(text));
  }

  /** As stored with the data. */
  List<String> describe() {
    return exactByName.entrySet().stream()
        .map(field -> field.getKey() + (field.getValue() ? " exactly" : ""))
        .toList();
  }
}
