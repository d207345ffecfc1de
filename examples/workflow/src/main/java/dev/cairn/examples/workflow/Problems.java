package dev.cairn.examples.workflow;

import dev.cairn.api.CairnException;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.SchemaException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;
import tools.jackson.core.JacksonException;

/** Answers a failed request with a problem in JSON, whose {@code detail} says what is wrong. */
@RestControllerAdvice
class Problems extends ResponseEntityExceptionHandler {
    @Override
    protected ResponseEntity<Object> handleHttpMessageNotReadable(
            HttpMessageNotReadableException e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        if (e.getMostSpecificCause() instanceof Refusal refusal) {
            return ResponseEntity.of(refusal.getBody()).build();
        }
        String detail = "Send a JSON object with a name and, if you wish, the whole numbers size, steps and every";
        if (e.getCause() instanceof JacksonException json) {
            detail += ". " + json.getOriginalMessage();
        }
        return ResponseEntity.of(ProblemDetail.forStatusAndDetail(status, detail))
                .build();
    }

    /** The request is sound, but the job's files are not, and asking again will not mend them. */
    @ExceptionHandler({DamagedCheckpointException.class, SchemaException.class})
    ProblemDetail unreadable(CairnException e) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, e.getMessage());
    }

    /** Such as a full disk. */
    @ExceptionHandler
    ProblemDetail unavailable(CairnException e) {
        logger.error("A request failed", e);
        return ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, e.getMessage());
    }
}
