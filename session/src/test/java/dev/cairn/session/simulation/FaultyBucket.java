package dev.cairn.session.simulation;

import dev.cairn.storage.internal.bucket.ObjectClient;
import dev.cairn.storage.internal.bucket.RequestFailure;
import dev.cairn.storage.internal.io.ObjectPath;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;

/** The {@link Bucket} as a rank sees it: requests take time, and fail for a while or for good, before or after their effect. */
record FaultyBucket(Bucket bucket) implements InvocationHandler {
    private static final Set<String> CHANGES = Set.of("put", "delete", "begin", "complete", "abort");

    ObjectClient client() {
        return (ObjectClient)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {ObjectClient.class}, this);
    }

    @Override
    public Object invoke(Object self, Method request, Object[] arguments) throws Throwable {
        String name = request.getName();
        if (name.equals("limits")) {
            return bucket.limits();
        }
        Host host = Host.current();
        Job job = host.job;
        int weight = CHANGES.contains(name) ? 6 : 1;
        job.faults.strike(host, weight);
        job.faults.pause(host, true);
        if (host.lost) {
            throw new RequestFailure(RequestFailure.Kind.REFUSED, "This rank is lost");
        }
        host.log(name, arguments[0], 0);
        if (job.faults.fails(host, weight)) {
            job.faults.firedHarmful(host, Fault.FAILED_IO);
            throw job.random.nextBoolean()
                    ? new InjectedError(name)
                    : new RequestFailure(RequestFailure.Kind.REFUSED, "An injected refusal");
        }
        boolean isLost = job.faults.draw(host, Fault.LOST_REQUEST, weight);
        Object answer = isLost && job.random.nextBoolean() ? null : make(job, request, arguments);
        if (isLost) {
            job.faults.fired(host, Fault.LOST_REQUEST);
            // It may have begun an upload that nobody knows of.
            job.removalFailed |= name.equals("begin");
            throw new RequestFailure(RequestFailure.Kind.PASSING, "Connection reset");
        }
        return answer;
    }

    private Object make(Job job, Method request, Object[] arguments) throws Throwable {
        if (request.getName().equals("delete")) {
            job.checkMayGo(Bucket.fileOf((ObjectPath) arguments[0]));
        }
        try {
            return request.invoke(bucket, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
