package dev.cairn.session.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * What the ranks of one job do, with one session in each directory. The steps do not depend on each other's outcomes, so
 * the ranks stay in step whatever fails.
 *
 * @param endsAtFailure whether a rank's task throws what a call has thrown, as most programs do
 */
record Program(int ranks, List<Model> directories, List<Step> steps, boolean endsAtFailure) {
    enum Action {
        /** {@code load()}, as the first call. */
        RESTART,
        /** {@code load(checkpoint)}, as the first call. */
        GO_BACK,
        RELOAD,
        COMMIT,
        COMMIT_ASYNC,
        /** Nobody looks at a failure, so a later call throws it. */
        COMMIT_ASYNC_UNWATCHED,
        /** One rank rolls back, or all do, and the others commit. */
        ROLLBACK
    }

    /**
     * @param attempt what is committed, or gone back to
     * @param rank the one that rolls back, or -1 for all
     * @param withPatches whether a load goes on to {@code load(Class)}
     */
    record Step(int session, Action action, Layout layout, Attempt attempt, int rank, boolean withPatches) {}

    private static final List<Action> LATER_ACTIONS = List.of(
            Action.COMMIT,
            Action.COMMIT,
            Action.COMMIT,
            Action.COMMIT,
            Action.COMMIT_ASYNC,
            Action.COMMIT_ASYNC,
            Action.COMMIT_ASYNC,
            Action.COMMIT_ASYNC_UNWATCHED,
            Action.ROLLBACK,
            Action.RELOAD);

    static Program draw(SplittableRandom random, List<Model> directories, int laterSteps) {
        // Past 17 ranks, the trees of the collectives have a third level.
        int ranks = random.nextInt(150) == 0
                ? random.nextInt(7, 21)
                : 1 + random.nextInt(3) + random.nextInt(3) * random.nextInt(2);
        List<Step> steps = new ArrayList<>();
        List<Layout> layouts = new ArrayList<>();
        for (Model model : directories) {
            Layout layout = Layout.draw(random, model.sizes, ranks);
            List<Attempt> present = model.present();
            Attempt back =
                    !present.isEmpty() && random.nextInt(8) == 0 ? present.get(random.nextInt(present.size())) : null;
            model.branched |= back != null;
            steps.add(new Step(
                    layouts.size(),
                    back == null ? Action.RESTART : Action.GO_BACK,
                    layout,
                    back,
                    -1,
                    random.nextInt(3) == 0));
            layouts.add(layout);
        }
        for (int i = 0; i < laterSteps; i++) {
            int session = random.nextInt(directories.size());
            Model model = directories.get(session);
            Layout layout = layouts.get(session).next(random, model.sizes);
            layouts.set(session, layout);
            Action action = LATER_ACTIONS.get(random.nextInt(LATER_ACTIONS.size()));
            Attempt attempt = action == Action.RELOAD ? null : model.newAttempt(layout);
            steps.add(new Step(session, action, layout, attempt, random.nextInt(-1, ranks), random.nextInt(3) == 0));
        }
        return new Program(ranks, directories, steps, random.nextInt(4) == 0);
    }
}
