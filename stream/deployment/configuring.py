"""Change the settings of a deployment while its workers run."""

from dataclasses import replace

from namedis.settings import Settings
from stream.errors import Failure
from stream.store.deployment import Deployment, write_deployment
from stream.store.keys import deployment_key
from stream.store.reader import Store
from stream.store.replicas import Replicas


def reconfigure(
    store: Store, settings: Settings | None, keep: int | None, discover: bool | None = None
) -> Deployment:
    """None leaves a value as it is. After a crash, run it again."""
    deployment, prefix = store.deployment, store.keys.prefix
    if deployment.unfinished:
        raise Failure(f"Run `namedis {deployment.unfinished}` to its end first.")
    if discover is not None:
        was_on = deployment.discover or deployment.has_discovered
        deployment = replace(deployment, discover=discover, has_discovered=was_on)
    if keep is not None:
        deployment = replace(deployment, keep=keep)
    if settings is not None:
        deployment = replace(deployment, settings=settings.to_toml())
    write_deployment(store.client, prefix, deployment)
    if settings is not None:
        # A refit reads the model first, so one under this version has the new settings.
        version = store.models.amend(lambda census: census).version
        deployment = replace(deployment, refit_from=version)
        write_deployment(store.client, prefix, deployment)
        Store(store.client, prefix, deployment).mark_outdated()
    Replicas(store.client).wait(deployment_key(prefix))
    return deployment
