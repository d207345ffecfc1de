package dev.cairn.session.simulation;

import java.io.PrintStream;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** All that one seed decides: a few jobs on one disk, the faults in and between them, and a last restart without any. */
final class Simulation {
    private static final BufferPoolMXBean DIRECT_MEMORY =
            ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                    .filter(pool -> pool.getName().equals("direct"))
                    .findFirst()
                    .orElseThrow();

    final SplittableRandom random;
    final Trace trace;
    final Counts counts;
    final Disk disk;
    final boolean checksAllMonitors;

    private final Bucket bucket;
    private final boolean calm;
    private final boolean drawsForms;
    private final List<Model> directories = new ArrayList<>();

    private Simulation(long seed, Counts counts, PrintStream log) {
        this.counts = counts;
        random = new SplittableRandom(seed).split();
        trace = new Trace(log);
        disk = new Disk(random.nextInt(4) > 0);
        bucket = new Bucket(disk, random);
        checksAllMonitors = seed % 128 == 0 || log != null;
        calm = random.nextInt(12) == 0;
        drawsForms = random.nextInt(4) > 0;
        for (String name : random.nextInt(4) == 0 ? List.of("first", "second") : List.of("first")) {
            Model model = new Model(Settings.draw(random, name), Layout.Sizes.draw(random), disk, bucket);
            model.branched = !calm;
            directories.add(model);
        }
    }

    /** Returns the hash of the trace, or throws an error that names the seed. The log may be null. */
    static long run(long seed, Counts counts, PrintStream log) {
        try {
            Simulation simulation = new Simulation(seed, counts, log);
            simulation.runJobs();
            counts.seeds++;
            return simulation.trace.hash();
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError("Seed " + seed + ": " + e.getMessage(), e);
        }
    }

    private void runJobs() {
        for (int jobs = random.nextInt(2, calm ? 4 : 10); jobs > 0; jobs--) {
            Job job = runJob(calm, random.nextInt(1, 4 + 2 * directories.size()));
            if (!calm && (job.faults.powerLost || random.nextInt(4) == 0)) {
                if (!job.faults.powerLost) {
                    fired(Fault.POWER_LOSS, "between jobs");
                }
                disk.losePower(random);
                directories.forEach(Model::inspect);
            }
            directories.forEach(this::pinOrDamage);
        }
        runJob(true, 1);
    }

    private Job runJob(boolean withoutFaults, int steps) {
        Form form = drawsForms ? Form.draw(random) : new Form(null, false);

        directories.forEach(model -> model.factory = model.settings.factory(form, bucket));
        // Only a third commit can reuse anything.
        Job job = new Job(
                this, Program.draw(random, directories, form.incremental() ? 2 * steps + 2 : steps), withoutFaults);
        trace.add(0, 0, "FORM", form, 0);
        trace.add(0, 0, "JOB", directories.stream().map(model -> model.settings).toList(), job.program.ranks());
        long directBytes = DIRECT_MEMORY.getMemoryUsed();
        job.run();
        // After a fault, a buffer that the engine may still use is left to the collector.
        if (withoutFaults && DIRECT_MEMORY.getMemoryUsed() > directBytes) {
            throw new AssertionError("The job has not freed " + (DIRECT_MEMORY.getMemoryUsed() - directBytes)
                    + " bytes of direct memory");
        }
        for (Model model : directories) {
            List<Path> made = model.inspect();
            List<Path> left = job.committedIn.contains(model) ? model.leftovers() : made;
            if (!left.isEmpty() && !job.mayLeaveFiles()) {
                throw new AssertionError("The job has left " + left);
            }
        }
        return job;
    }

    private void pinOrDamage(Model model) {
        List<Attempt> present = model.present();
        if (present.isEmpty()) {
            return;
        }
        Attempt attempt = present.get(random.nextInt(3) == 0 ? random.nextInt(present.size()) : present.size() - 1);
        if (!calm && random.nextBoolean()) {
            List<Path> files = model.filesOf(attempt);
            Path file = files.get(random.nextInt(files.size()));
            if (disk.damage(file, random)) {
                model.sharersOf(file).forEach(each -> each.damaged = true);
                fired(Fault.DAMAGED_FILE, attempt);
            }
        } else if (attempt.acknowledged && !attempt.damaged && random.nextInt(8) == 0) {
            model.pin(attempt);
        }
    }

    private void fired(Fault fault, Object where) {
        counts.add(fault);
        trace.add(0, 0, "FAULT " + fault, where, 0);
    }
}
