package dev.cairn.examples.workflow;

import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** A request that is turned down, with the reason that the client gets. */
final class Refusal extends ResponseStatusException {
    Refusal(HttpStatus status, String reason) {
        super(status, reason);
    }

    static Refusal badRequest(String reason) {
        return new Refusal(HttpStatus.BAD_REQUEST, reason);
    }

    static void requireRange(String what, long value, long least, long most) {
        if (value < least || value > most) {
            throw badRequest(what + " must be from " + least + " to " + most + ", not " + value);
        }
    }
}
