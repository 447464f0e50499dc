package dev.redisrecipes.web;

import dev.redisrecipes.RecipesException;

/** Data was to be written to a login that has ended. Nothing was written. */
public final class LoginEndedException extends RecipesException {
  private static final long serialVersionUID = 1L;

  LoginEndedException(String loginId) {
    super("The login " + loginId + " has ended");
  }
}
