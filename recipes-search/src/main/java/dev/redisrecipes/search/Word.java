package dev.redisrecipes.search;

/**
 * The least unit of text. Its terms hold one UTF-8 byte in each char, so that they sort as they are
 * stored.
 *
 * @param term what a search for the word looks up: its stem, or a stop word with a mark that no
 *     stem shares
 * @param written the whole folded word
 * @param unstemmed a second term by which a prefix finds the word, or empty if its term does that
 * @param joined whether it is a further part of the word before it, as 15 is in iphone15
 */
record Word(
    String term,
    String written,
    String unstemmed,
    boolean isStop,
    boolean isUnspaced,
    boolean joined) {}
