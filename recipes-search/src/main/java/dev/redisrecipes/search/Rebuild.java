package dev.redisrecipes.search;

/**
 * A new, empty index beside the live one, which searches do not see until {@link #switchOver}.
 *
 * <p>Writes to the live index do not reach it. Send those that happen meanwhile to {@link
 * SearchIndex#rebuilding} as well.
 */
public final class Rebuild implements AutoCloseable {
  private final Catalog catalog;
  private final Generation generation;
  private final SearchIndex index;

  Rebuild(Catalog catalog, Generation generation, SearchIndex index) {
    this.catalog = catalog;
    this.generation = generation;
    this.index = index;
  }

  /** The new index, to fill and to try. */
  public SearchIndex index() {
    return index;
  }

  /**
   * Makes the new index the live one for every client, in one step, and deletes the old one.
   *
   * @throws IllegalStateException if the rebuild has been closed, or another has begun since
   */
  public void switchOver() {
    catalog.promote(generation);
  }

  /** Deletes the new index, unless it has become the live one. */
  @Override
  public void close() {
    catalog.abandon(generation);
  }
}
