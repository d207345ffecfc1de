package dev.cairn.testkit;

/** How a job ended, and what its ranks and launcher printed to both streams. */
public record JobResult(int exitCode, String output) {
    /** The output. If the exit code is not 0, this fails the test with it. */
    public String successfulOutput() {
        return new Outcome(exitCode, output, "").outOrFail("The job");
    }
}
