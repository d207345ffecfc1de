package dev.cairn.examples;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each solver keeps the law that its scheme conserves, across the borders between ranks. */
class PhysicsTest {
    @TempDir
    Path out;

    @Test
    void particlesKeepGaussLawWhileTheBeamsBunch() {
        Examples.runHere(3, "particles", out, 8, 100);

        Examples.judge(out, """
                def residual(state):
                    x, e = state['patch/electrons/position'], state['patch/field']
                    assert len(x) == 64 * 32
                    cell = x.astype(int)
                    density = np.bincount(cell % 64, 1 - (x - cell), 64) + np.bincount((cell + 1) % 64, x - cell, 64)
                    return e - np.roll(e, 1) + 0.15 ** 2 / 32 * density
                assert np.allclose(residual(first), residual(last), rtol=0, atol=1e-12)
                assert (last['patch/field'] ** 2).sum() > 10 * (first['patch/field'] ** 2).sum()
                """);
    }

    @Test
    void zonesBehaveAsOneMembrane() {
        Examples.runHere(4, "multiblock", out, 4, 40);

        Examples.judge(out, """
                def membrane(state, name):
                    whole = np.full((22, 18), np.nan)
                    for zone, x, y in ('inlet', 1, 5), ('chamber', 5, 1), ('outlet', 13, 9):
                        part = state[f'zone/{zone}/{name}']
                        whole[x:x + part.shape[0], y:y + part.shape[1]] = part
                    return whole
                u, v = membrane(first, 'displacement'), membrane(first, 'velocity')
                for _ in range(30):
                    v += 0.5 * (sum(np.roll(np.nan_to_num(u), by, axis) for by in (-1, 1) for axis in (0, 1)) - 4 * u)
                    u += 0.5 * v
                assert np.nanmax(abs(u)) > 0.1 and np.allclose(u, membrane(last, 'displacement'), equal_nan=True)
                """);
    }

    @Test
    void dyeSpreadsOnTheMeshAndNoneIsLost() {
        Examples.runHere(3, "mesh", out, 10, 100);

        Examples.judge(out, """
                triangles = last['mesh/triangles']
                a, b, c = last['mesh/points'][triangles.T]
                area = np.linalg.det(np.stack([b - a, c - a], axis=1)) / 2
                before, after = first['solution/concentration'], last['solution/concentration']
                assert area.min() > 0 and after.std() < 0.9 * before.std()
                assert np.isclose(area @ before[triangles].mean(1), area @ after[triangles].mean(1), rtol=1e-12)
                """);
    }
}
