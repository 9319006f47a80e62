"""Changes to the config that an archive was trained with."""

from advsrl.formats.json_checks import Json

# Archives of 0.3.0 may name the mean teacher.
_ADAPTATION = ("adversary_schedule", "discriminator_step", "mean_teacher", "self_labelling")


def without_adaptation(config: Json) -> Json:
    """Takes out the parts that adapt without labels, and the choice of devices."""
    model, trainer = config["model"], config["trainer"]
    config.pop("distributed", None)
    trainer.pop("cuda_device", None)
    model |= {"adversary": None, "domains": None}
    if (model.get("roles") or {}).get("type") == "per_domain":
        model["roles"]["side"] = "source"
    callbacks = trainer.get("callbacks") or ()
    trainer["callbacks"] = [c for c in callbacks if spelt_out(c)["type"] not in _ADAPTATION]
    return config


def without_data(config: Json) -> Json:
    """Takes out the paths of the data, and the settings that go with that data alone."""
    for part in ("train", "validation", "test"):
        config.pop(f"{part}_data_path", None)
    for key in ("validation_dataset_reader", "evaluate_on_test"):
        config.pop(key, None)
    config["data_loader"].get("batch_sampler", {}).pop("spread", None)
    trainer = config["trainer"]  # which epochs are validated goes with their number
    callbacks = map(spelt_out, trainer.get("callbacks") or ())
    trainer["callbacks"] = [c for c in callbacks if c["type"] != "should_validate_callback"]
    # The facts of the frame files are in the model's lexicon.
    config["dataset_reader"] |= dict.fromkeys(
        ("frames", "teacher", "taught_folder", "max_unlabelled", "unlabelled_format")
    )
    return config


def spelt_out(component: str | Json) -> Json:
    """A config may give a component as its type alone."""
    return {"type": component} if isinstance(component, str) else component
