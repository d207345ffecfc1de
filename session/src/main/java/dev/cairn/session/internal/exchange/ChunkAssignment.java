package dev.cairn.session.internal.exchange;

import dev.cairn.api.internal.Outbox;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.plan.Claims;
import dev.cairn.session.internal.plan.Fragments;

/**
 * The owner of each chunk that a fragment touches, for a commit or a load. No rank sees more than its own share.
 *
 * @param claims on the chunks of which this is the index rank
 * @param assigned the fragments of all ranks in the chunks that this rank owns
 */
public record ChunkAssignment(Claims claims, Fragments assigned) {
    /** Collective. Afterwards each local fragment knows its owner. No chunk may have a lower index rank than one before it. */
    public static ChunkAssignment make(Fragments local, Fragments.ChunkRanks indexRanks, Collectives ranks) {
        Claims claims = new Claims(ranks.route(local.claims(indexRanks)), ranks.size());
        Outbox descriptions = local.describeToOwners(ranks.route(claims.answers()), ranks.rank());
        return new ChunkAssignment(claims, local.assigned(ranks.route(descriptions), ranks.rank()));
    }
}
