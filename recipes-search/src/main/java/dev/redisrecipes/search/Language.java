package dev.redisrecipes.search;

import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.ar.ArabicAnalyzer;
import org.apache.lucene.analysis.da.DanishAnalyzer;
import org.apache.lucene.analysis.de.GermanAnalyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.es.SpanishAnalyzer;
import org.apache.lucene.analysis.fi.FinnishAnalyzer;
import org.apache.lucene.analysis.fr.FrenchAnalyzer;
import org.apache.lucene.analysis.it.ItalianAnalyzer;
import org.apache.lucene.analysis.nl.DutchAnalyzer;
import org.apache.lucene.analysis.no.NorwegianAnalyzer;
import org.apache.lucene.analysis.pt.PortugueseAnalyzer;
import org.apache.lucene.analysis.ru.RussianAnalyzer;
import org.apache.lucene.analysis.sv.SwedishAnalyzer;
import org.jspecify.annotations.Nullable;
import org.tartarus.snowball.SnowballStemmer;
import org.tartarus.snowball.ext.ArabicStemmer;
import org.tartarus.snowball.ext.DanishStemmer;
import org.tartarus.snowball.ext.DutchStemmer;
import org.tartarus.snowball.ext.EnglishStemmer;
import org.tartarus.snowball.ext.FinnishStemmer;
import org.tartarus.snowball.ext.FrenchStemmer;
import org.tartarus.snowball.ext.GermanStemmer;
import org.tartarus.snowball.ext.ItalianStemmer;
import org.tartarus.snowball.ext.NorwegianStemmer;
import org.tartarus.snowball.ext.PortugueseStemmer;
import org.tartarus.snowball.ext.RussianStemmer;
import org.tartarus.snowball.ext.SpanishStemmer;
import org.tartarus.snowball.ext.SwedishStemmer;

/** Chooses the stemmer and the stop words. Word breaks, folding and Chinese work alike in all. */
@SuppressWarnings("ImmutableEnumChecker") // The suppliers hold no state.
public enum Language {
  /** No stemming and no stop words, as for names and codes. */
  NONE(null, () -> CharArraySet.EMPTY_SET),
  ARABIC(ArabicStemmer::new, ArabicAnalyzer::getDefaultStopSet),
  DANISH(DanishStemmer::new, DanishAnalyzer::getDefaultStopSet),
  DUTCH(DutchStemmer::new, DutchAnalyzer::getDefaultStopSet),
  ENGLISH(EnglishStemmer::new, EnglishAnalyzer::getDefaultStopSet),
  FINNISH(FinnishStemmer::new, FinnishAnalyzer::getDefaultStopSet),
  FRENCH(FrenchStemmer::new, FrenchAnalyzer::getDefaultStopSet),
  GERMAN(GermanStemmer::new, GermanAnalyzer::getDefaultStopSet),
  ITALIAN(ItalianStemmer::new, ItalianAnalyzer::getDefaultStopSet),
  NORWEGIAN(NorwegianStemmer::new, NorwegianAnalyzer::getDefaultStopSet),
  PORTUGUESE(PortugueseStemmer::new, PortugueseAnalyzer::getDefaultStopSet),
  RUSSIAN(RussianStemmer::new, RussianAnalyzer::getDefaultStopSet),
  SPANISH(SpanishStemmer::new, SpanishAnalyzer::getDefaultStopSet),
  SWEDISH(SwedishStemmer::new, SwedishAnalyzer::getDefaultStopSet);

  private final @Nullable Supplier<SnowballStemmer> stemmers;
  private final Supplier<CharArraySet> stopWords;

  Language(@Nullable Supplier<SnowballStemmer> stemmers, Supplier<CharArraySet> stopWords) {
    this.stemmers = stemmers;
    this.stopWords = stopWords;
  }

  Set<String> foldedStopWords() {
    return stopWords.get().stream()
        .map(word -> Folding.fold(String.valueOf((char[]) word)))
        .collect(Collectors.toSet());
  }

  /** Words are folded first, so that one typed without its accents has the same stem. */
  String stem(String folded) {
    if (stemmers == null) {
      return folded;
    }
    SnowballStemmer stemmer = stemmers.get();
    // Folding turns й into и, but Russian endings are told by it. After a vowel it is the likelier.
    stemmer.setCurrent(this == RUSSIAN ? folded.replaceAll("(?<=[аеиоуыэюя])и", "й") : folded);
    stemmer.stem();
    return stemmer.getCurrent();
  }
}
