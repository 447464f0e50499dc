package dev.redisrecipes.embedded.data;

/** A hash. */
public final class HashValue implements Value {
  private final Dict<String> fields = new Dict<>();
  private boolean large;

  public Dict<String> fields() {
    return fields;
  }

  @Override
  public String type() {
    return "hash";
  }

  @Override
  public String encoding() {
    return large ? "hashtable" : "listpack";
  }

  @Override
  public void settleEncoding(Thresholds thresholds) {
    large |= fields.outgrows(thresholds.hashEntries(), thresholds.hashValue());
  }

  @Override
  public boolean isDrained() {
    return fields.size() == 0;
  }

  @Override
  public Value copy() {
    HashValue copy = new HashValue();
    fields.forEach(copy.fields::put);
    copy.large = large;
    return copy;
  }

  @Override
  public long estimatedBytes() {
    return fields.estimatedBytes(large ? 48 : 4);
  }
}
