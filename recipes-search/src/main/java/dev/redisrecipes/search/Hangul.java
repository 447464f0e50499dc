package dev.redisrecipes.search;

/**
 * Korean as the keys that type it. On the way to 서울 a search box holds ㅅ, 서, 성 and 서우, and only
 * their keys are all prefixes of it.
 */
final class Hangul {
  private static final char FIRST_SYLLABLE = '가';
  private static final char LAST_SYLLABLE = '힣';

  /** What folding makes of a consonant that stands alone. */
  private static final char FIRST_LONE_INITIAL = 0x1100;

  private static final String INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ";
  private static final String[] VOWELS =
      "ㅏ ㅐ ㅑ ㅒ ㅓ ㅔ ㅕ ㅖ ㅗ ㅗㅏ ㅗㅐ ㅗㅣ ㅛ ㅜ ㅜㅓ ㅜㅔ ㅜㅣ ㅠ ㅡ ㅡㅣ ㅣ".split(" ", -1);
  private static final String[] FINALS =
      " ㄱ ㄲ ㄱㅅ ㄴ ㄴㅈ ㄴㅎ ㄷ ㄹ ㄹㄱ ㄹㅁ ㄹㅂ ㄹㅅ ㄹㅌ ㄹㅍ ㄹㅎ ㅁ ㅂ ㅂㅅ ㅅ ㅆ ㅇ ㅈ ㅊ ㅋ ㅌ ㅍ ㅎ".split(" ", -1);

  private Hangul() {}

  static String asKeys(String folded) {
    StringBuilder keys = new StringBuilder(folded.length());
    for (int at = 0; at < folded.length(); at++) {
      char c = folded.charAt(at);
      if (c >= FIRST_SYLLABLE && c <= LAST_SYLLABLE) {
        int number = c - FIRST_SYLLABLE;
        keys.append(INITIALS.charAt(number / FINALS.length / VOWELS.length))
            .append(VOWELS[number / FINALS.length % VOWELS.length])
            .append(FINALS[number % FINALS.length]);
      } else if (c >= FIRST_LONE_INITIAL && c < FIRST_LONE_INITIAL + INITIALS.length()) {
        keys.append(INITIALS.charAt(c - FIRST_LONE_INITIAL));
      } else {
        keys.append(c);
      }
    }
    return keys.toString();
  }
}
