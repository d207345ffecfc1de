package dev.cairn.spring;

import java.util.LinkedHashSet;
import java.util.Set;

/** A thread-safe set that forgets its oldest members, so that a service can run for years. */
final class RecentSet<T> {
    static final int REMEMBERED = 65_536;

    private final Set<T> members = new LinkedHashSet<>();

    synchronized boolean contains(T member) {
        return members.contains(member);
    }

    synchronized void add(T member) {
        members.add(member);
        if (members.size() > REMEMBERED) {
            members.remove(members.iterator().next());
        }
    }

    synchronized void remove(T member) {
        members.remove(member);
    }
}
