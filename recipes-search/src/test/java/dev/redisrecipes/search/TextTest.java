package dev.redisrecipes.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redisrecipes.testing.Fixture;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest extends Fixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "华为手机|华为 Mate60 Pro 5G智能手机", "华为手机|華為手機", "華為|华为", "红色连衣裙|红色雪纺连衣裙", "男鞋|男士运动鞋",
            "iphone15|iPhone 15", "iPhone 15|iphone15", "mi6x|mi-6X",
        "ＩＰＨＯＮＥ１５|iPhone 15", "ELODIE|Élodie", "ΟΔΟΣ|οδός", "МОСКВА|Москва", "محمد|مُحَمَّد",
            "strasse|Straße", "to be or not to be|To be, or not to be", "the locks|a locking",
        "runn*|Running", "ada|Ada’s", "ไทย|ภาษาไทยง่าย", "ｶﾒﾗ|デジタルカメラ", "wi-fi|Wi Fi",
            "“fair lock”|a fair lock", "lock + |lock"
      })
  void finds(String typed, String text) {
    assertThat(indexOf(Language.ENGLISH, text, "unrelated").search(typed).ids())
        .containsExactly("0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "27\" monitor dell|Dell 27\" 4K monitor",
        "\"iphone 15\" case red|red case for iPhone 15",
        "Intel® Core™ i7|Intel Core i7",
        "iphone15|iPhone® 15",
        "\"core i7\"|Core™️ i7",
        "5000mah|5,000 mAh",
        "1,299.50|1299.50",
        "256|64,128,256,1024",
        "iphone15，128g|iPhone 15 Pro 128G",
        "👍|👍🏽",
        "wifi|Wi-Fi router",
        "e-mail|Email",
        "obrien|O’Brien",
        "usa|Made in the U.S.A.",
        "tshirts|T-shirt",
        "wif*|Wi-Fi"
      })
  void findsWhatShopsWrite(String typed, String text) {
    finds(typed, text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"男鞋\"|男士运动鞋",
        "8gb|8 cores 16 GB",
        "15|15.6 inch",
        "???|anything",
        "\"lock of gold\"|lock in gold",
        "ons|on",
        "\"router wifi\"|Wi-Fi router",
        "-wifi|Wi-Fi",
        "-e-mail|email",
        "wifi|wi - fi"
      })
  void doesNotFind(String typed, String text) {
    assertThat(indexOf(Language.ENGLISH, text).search(typed).total()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "FRENCH,les eleves,l'élève",
    "GERMAN,Häuser,Haus",
    "RUSSIAN,красная,красный",
    "SPANISH,canciones,canción"
  })
  void stemsOtherLanguages(Language language, String typed, String text) {
    assertThat(indexOf(language, text).search(typed).total()).isOne();
  }

  @Test
  void everyLanguageFindsItsOwnText() {
    for (Language language : Language.values()) {
      assertThat(indexOf(language, "kitabu mkubwa").search("mkubwa").total()).isOne();
    }
  }

  @Test
  void adjacentCharactersRankHigher() {
    assertThat(indexOf(Language.ENGLISH, "机场手套", "新款手机").search("手机").ids())
        .containsExactly("1", "0");
  }

  @Test
  void theBuilderOffersWhatTheSyntaxDoes() {
    SearchIndex index =
        indexOf(Language.ENGLISH, "fair lock", "fair mutex", "zookeeper fair lock", "lock fair");
    assertThat(index.search(Query.allOf("fair").oneOf("lock", "mutex").without("zookeeper")))
        .isEqualTo(index.search("fair lock +mutex -zookeeper"));
    assertThat(index.search(Query.all().phrase("fair lock").withoutPrefix("zoo")).ids())
        .containsExactly("0");
    assertThat(index.search(Query.all().prefix("loc").withoutPhrase("fair lock")).ids())
        .containsExactly("3");
    assertThat(index.search(Query.allOf("-zookeeper")).ids()).containsExactly("2");
    assertThat(index.search("fair-mutex").ids()).containsExactly("1");
  }

  @Test
  void nothingTypedThrows() {
    SearchIndex index = indexOf(Language.ENGLISH, "a lock 锁");
    Random random = new Random(1);
    String keys = "\"\"+-* \t\0\\(alock锁1.'́😀\uD800";
    for (int i = 0; i < 500; i++) {
      String typed =
          random
              .ints(random.nextInt(9), 0, keys.length())
              .mapToObj(at -> keys.substring(at, at + 1))
              .collect(Collectors.joining());
      assertThat(index.search(typed).total()).isBetween(0L, 1L);
    }
  }

  private SearchIndex indexOf(Language language, String... texts) {
    SearchIndex index = SearchIndex.builder(recipes, language.name()).language(language).build();
    index.putAll(
        IntStream.range(0, texts.length)
            .mapToObj(i -> Document.of("" + i).text("body", texts[i]))
            .toList());
    return index;
  }
}
