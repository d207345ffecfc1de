package dev.cairn.examples.agents;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.PerPiece;
import dev.cairn.annotations.Route;
import dev.cairn.annotations.Table;
import dev.cairn.api.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** This rank's islands, with their grass and their animals. */
@Checkpointed("archipelago")
final class Archipelago {
    private static final int SHEEP = 40;
    private static final int WOLVES = 4;
    private static final double GROWTH = 30;

    /** With so many sheep on its island, a wolf finds one every other step. */
    private static final double HALF_SUCCESS = 100;

    /** On the same ranks each resumes its stream. On others each starts a new one. */
    @PerPiece
    final Random random;

    @Decomposition
    private final Block islands;

    @FieldArray
    private final double[] grass;

    @FieldArray
    private final long[] births;

    @Table(key = "id")
    private final List<Animal> animals = new ArrayList<>();

    /** The living sheep of each island, during a step. */
    private final transient List<List<Animal.Sheep>> flocks = new ArrayList<>();

    Archipelago(Block islands, long seed) {
        this.islands = islands;
        random = new Random(seed);
        grass = new double[islands.arrayLength()];
        births = new long[islands.arrayLength()];
    }

    void populate() {
        for (int local = 0; local < grass.length; local++) {
            int island = (int) islands.offset()[0] + local;
            for (int i = 0; i < SHEEP + WOLVES; i++) {
                animals.add(
                        i < SHEEP ? new Animal.Sheep(nextId(island), island) : new Animal.Wolf(nextId(island), island));
            }
        }
    }

    /** After a restart on other ranks, Cairn gives each animal to the rank that has this island. */
    @Route
    long[] islandOf(Animal animal) {
        return new long[] {animal.island};
    }

    void advance() {
        flocks.clear();
        for (int local = 0; local < grass.length; local++) {
            grass[local] += GROWTH;
            flocks.add(new ArrayList<>());
        }
        for (Animal animal : animals) {
            if (animal instanceof Animal.Sheep sheep) {
                flocks.get(local(sheep.island)).add(sheep);
            }
        }
        for (Animal animal : List.copyOf(animals)) {
            animal.age++;
            if (!animal.isDead() && animal.live(this)) {
                animals.add(animal.child(nextId(animal.island)));
            }
        }
        animals.removeIf(Animal::isDead);
    }

    boolean graze(int island) {
        boolean found = grass[local(island)] >= 1;
        grass[local(island)] -= found ? 1 : 0;
        return found;
    }

    boolean hunt(int island) {
        List<Animal.Sheep> flock = flocks.get(local(island));
        boolean found = random.nextDouble() * (flock.size() + HALF_SUCCESS) < flock.size();
        if (found) {
            flock.remove(random.nextInt(flock.size())).eaten = true;
        }
        return found;
    }

    private long nextId(int island) {
        return births[local(island)]++ * islands.shape()[0] + island;
    }

    private int local(int island) {
        return island - (int) islands.offset()[0];
    }
}
