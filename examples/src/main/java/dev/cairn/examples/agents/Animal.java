package dev.cairn.examples.agents;

/** The rows of a table: plain classes, each of which comes back as itself. */
abstract sealed class Animal {
    final long id;
    final int island;
    int age;

    private Animal(long id, int island) {
        this.id = id;
        this.island = island;
    }

    /** Lives one step, and returns whether it has a child. */
    abstract boolean live(Archipelago world);

    abstract Animal child(long childId);

    abstract boolean isDead();

    static final class Sheep extends Animal {
        private static final int OLD_AGE = 30;
        private static final double FERTILITY = 0.2;

        boolean eaten;

        Sheep(long id, int island) {
            super(id, island);
        }

        @Override
        boolean live(Archipelago world) {
            return world.graze(island) && world.random.nextDouble() < FERTILITY;
        }

        @Override
        Animal child(long childId) {
            return new Sheep(childId, island);
        }

        @Override
        boolean isDead() {
            return eaten || age > OLD_AGE;
        }
    }

    static final class Wolf extends Animal {
        private static final double MEAL = 3;
        private static final double FULL = 12;

        double energy = FULL / 2;

        Wolf(long id, int island) {
            super(id, island);
        }

        @Override
        boolean live(Archipelago world) {
            energy += (world.hunt(island) ? MEAL : 0) - 1 + 0.1 * world.random.nextGaussian();
            boolean breeds = energy > FULL;
            energy /= breeds ? 2 : 1;
            return breeds;
        }

        @Override
        Animal child(long childId) {
            return new Wolf(childId, island);
        }

        @Override
        boolean isDead() {
            return energy < 0;
        }
    }
}
