package dev.redisrecipes;

/**
 * The call was not applied, and trying again will not help until someone mends what the message
 * names: a password, an ACL right, a full or unsuitable server, a key of another type, or a
 * setting.
 */
public final class RefusedException extends UnavailableException {
  private static final long serialVersionUID = 1L;

  public RefusedException(String message) {
    super(message, null);
  }
}
