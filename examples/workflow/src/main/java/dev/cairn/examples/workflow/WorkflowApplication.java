package dev.cairn.examples.workflow;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration;

/** What {@code examples/run workflow} starts. */
@SpringBootApplication(exclude = ErrorMvcAutoConfiguration.class) // Its /error answers any caller with a 500.
public class WorkflowApplication {
    private static final String USAGE = """
            Usage: examples/run workflow [--PROPERTY=VALUE ...]
            Runs simulations that are submitted over HTTP, and resumes those that are unfinished.

              --cairn.directory=DIR     Has a directory for each job (out/workflow).
              --cairn.keep-last=N       Keep the last N checkpoints of a job (3).
              --server.port=N           The port, or 0 for a free one (8080).
              --server.address=ADDRESS  Where to listen (127.0.0.1).

            Any other property of Spring Boot or Cairn may be set too. See examples/workflow/README.md.
            """;

    /** Starts the service, or exits with 2 if an argument is not a property. */
    public static void main(String[] args) {
        for (String arg : args) {
            if (arg.equals("--help") || arg.equals("-h")) {
                System.out.print(USAGE);
                return;
            }
            // Spring would pass over it, and start in another directory or on another port than was meant.
            if (!arg.matches("(?s)--[^=]+=.*")) {
                System.err.println("'" + arg + "' is not --PROPERTY=VALUE. See examples/run workflow --help.");
                System.exit(2);
            }
        }
        SpringApplication.run(WorkflowApplication.class, args);
    }
}
