package dev.redisrecipes.search;

import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;

/** A new segment's bytes under a name that nothing else has, to be stored in pages. */
final class SegmentFile {
  static final int NAME_LENGTH = 12;

  /** With its header in Redis, a page fills an allocation of 4 KiB. */
  static final int PAGE_BYTES = 4080;

  /** A small segment is soon merged away, so readers take all of it when they first see it. */
  private static final int MOST_PAGES_READ_WHOLE = 8;

  private static final SecureRandom RANDOM = new SecureRandom();

  final int pages;
  final int headPages;
  private final byte[] bytes;

  SegmentFile(Out head, Out... body) {
    Out file = new Out();
    file.raw(head);
    Arrays.stream(body).forEach(file::raw);
    bytes = file.toBytes();
    pages = pageOf(bytes.length - 1);
    headPages = pages <= MOST_PAGES_READ_WHOLE ? pages : pageOf(head.size() - 1);
  }

  static String newName() {
    byte[] random = new byte[NAME_LENGTH * 3 / 4];
    RANDOM.nextBytes(random);
    return Base64.getUrlEncoder().encodeToString(random);
  }

  /** Pages count from 1. Page 0 is written by Redis, with the changes that the commit caused. */
  static int pageOf(int offset) {
    return offset / PAGE_BYTES + 1;
  }

  byte[] page(int page) {
    return Arrays.copyOfRange(
        bytes, (page - 1) * PAGE_BYTES, Math.min(bytes.length, page * PAGE_BYTES));
  }
}
