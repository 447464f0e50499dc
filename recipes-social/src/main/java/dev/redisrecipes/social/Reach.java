package dev.redisrecipes.social;

/** How far posts travel. A step carries these settings of its caller as one word. */
record Reach(int homeSize, int popularAbove) {
  static Reach of(String word) {
    int space = word.indexOf(' ');
    return new Reach(
        Integer.parseInt(word, 0, space, 10), Integer.parseInt(word.substring(space + 1)));
  }

  String word() {
    return homeSize + " " + popularAbove;
  }
}
