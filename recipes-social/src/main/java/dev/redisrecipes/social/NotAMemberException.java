package dev.redisrecipes.social;

import dev.redisrecipes.RecipesException;

/** The user is not in the room, or there is no such room. Nothing was sent or read. */
public final class NotAMemberException extends RecipesException {
  private static final long serialVersionUID = 1L;

  NotAMemberException(String user, String room) {
    super(user + " is not a member of room " + room + ", or there is no such room");
  }
}
