package dev.redisrecipes.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/** Makes the segment of one commit from its documents. */
final class Inversion {
  private static final int TERMS_A_DOCUMENT = 32;

  private record Entry(String term, int field, PostingsWriter postings)
      implements Comparable<Entry> {
    @Override
    public int compareTo(Entry other) {
      int byTerm = term.compareTo(other.term);
      return byTerm != 0 ? byTerm : Integer.compare(field, other.field);
    }
  }

  private Inversion() {}

  static SegmentFile of(List<Document.Draft> drafts, Analysis analysis) {
    SortedSet<String> names = new TreeSet<>();
    drafts.forEach(draft -> names.addAll(draft.document().texts.keySet()));
    List<String> fields = List.copyOf(names);
    SegmentWriter writer = new SegmentWriter(drafts.size(), fields);
    for (int doc = 0; doc < drafts.size(); doc++) {
      Document.Draft draft = drafts.get(doc);
      writer.document(
          doc, new In(draft.id().getBytes(UTF_8)), draft.value().map(In::new).orElse(null));
      for (Map.Entry<String, Object> attribute : draft.document().attributes.values.entrySet()) {
        writer.column(attribute.getKey()).add(doc, attribute.getValue());
      }
    }
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      int field = i;
      Map<String, PostingsWriter> terms = new HashMap<>(TERMS_A_DOCUMENT * drafts.size());
      for (int doc = 0; doc < drafts.size(); doc++) {
        String text = drafts.get(doc).document().texts.get(fields.get(field));
        if (text != null) {
          writer.length(field, doc, index(text, analysis, doc, terms));
        }
      }
      terms.forEach((term, postings) -> entries.add(new Entry(term, field, postings)));
    }
    Collections.sort(entries);
    for (Entry entry : entries) {
      entry.postings().finish();
      writer.term(entry.term(), entry.field(), entry.postings());
    }
    return writer.finish(0);
  }

  /** Returns the field's length. Stop words are indexed, for phrases, but do not count. */
  private static int index(
      String text, Analysis analysis, int doc, Map<String, PostingsWriter> terms) {
    int length = 0;
    int position = 0;
    for (Word word : analysis.words(text)) {
      add(word, doc, position++, terms);
      length += word.isStop() ? 0 : 1;
    }
    // After the text and apart from each other, so that they are part of no phrase.
    for (Word word : analysis.words(String.join(" ", Compounds.in(text)))) {
      position += 2;
      add(word, doc, position, terms);
    }
    return length;
  }

  private static void add(Word word, int doc, int position, Map<String, PostingsWriter> terms) {
    terms.computeIfAbsent(word.term(), ignored -> new PostingsWriter()).occursAt(doc, position);
    if (!word.unstemmed().isEmpty()) {
      terms.computeIfAbsent(word.unstemmed(), ignored -> new PostingsWriter()).occursAt(doc, -1);
    }
  }
}
