package dev.redisrecipes.social;

/** What came of a vote. */
public enum VoteResult {
  /** It took the place of the user's earlier vote, if any. */
  COUNTED,
  /** The user's vote was that already. */
  UNCHANGED,
  /** The article's window for voting has passed. */
  CLOSED,
  NO_SUCH_ARTICLE
}
