package dev.redisrecipes.embedded.data;

/** A hash. */
public record HashValue(Dict<String> fields) implements Value {
  public HashValue() {
    this(new Dict<>());
  }

  @Override
  public String type() {
    return "hash";
  }

  @Override
  public String encoding() {
    return fields.fitsListpack(512) ? "listpack" : "hashtable";
  }

  @Override
  public boolean isDrained() {
    return fields.size() == 0;
  }
}
