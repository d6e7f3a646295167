using System;
using System.Runtime.InteropServices;

namespace Tickback {
  /// <summary>
  /// One command of one client. It reaches only what that client can know, which is why it can be predicted. It lasts
  /// until the game's Step returns.
  /// </summary>
  public readonly unsafe struct Step {
    readonly End end;
    readonly ulong id;

    internal Step(End end, ulong id) { (this.end, this.id) = (end, id); }

    internal Context Context => end.Context;
    internal ulong Id => id;

    public ClientId Client => Info.Client;
    /// <summary>The tick at which the command is due. It is the same on both ends.</summary>
    public Tick Tick => Info.Tick;
    public int TickRate => end.TickRate != 0 ? end.TickRate : end.TickRate = Info.TickRate;
    /// <summary>One tick, in seconds.</summary>
    public float Dt => end.Dt != 0 ? end.Dt : end.Dt = Info.Dt;
    /// <summary>One tick, for the movement models.</summary>
    public Duration Length => new Duration(1_000_000_000L / TickRate);
    /// <summary>True for the one run of this command whose outcome stands. Use it only to write logs and the like.</summary>
    public bool IsAuthoritative => end.Check(Abi.tb_step_is_authoritative(end.Native, id));

    StepInfo Info {
      get {
        var info = new StepInfo { size = (uint)sizeof(StepInfo) };
        end.Check(Abi.tb_step_get_info(end.Native, id, &info));
        return info;
      }
    }

    public T Input<T>() where T : unmanaged {
      T value;
      end.Check(Abi.tb_step_input(end.Native, id, &value, end.Types.SizeOfCommand<T>()));
      return value;
    }

    public T Tuning<T>() where T : unmanaged {
      T value;
      end.Check(Abi.tb_step_tuning(end.Native, id, &value, end.Types.SizeOfTuning<T>()));
      return value;
    }

    /// <summary>The effects that this command runs, oldest first.</summary>
    public Items<T> Effects<T>() where T : unmanaged => new Items<T>(end, id, end.Types.IdOf<T>(),
      (End end, ulong id, uint type, uint index, out T item) => {
        fixed (T* to = &item) return Abi.tb_step_effect(end.Native, id, type, index, to, Abi.SizeOf<T>());
      });

    /// <summary>The client's entities of a type, to be changed in place.</summary>
    public Entities<T> Own<T>() where T : unmanaged => new Entities<T>(BatchesOf<T>(isShared: false));

    /// <summary>Makes an entity that the client owns. Returns None if it is at its capacity for that type.</summary>
    public EntityId Spawn<T>(T state) where T : unmanaged {
      EntityId entity;
      end.Check(Abi.tb_step_spawn(end.Native, id, end.Types.IdOf<T>(), &state, Abi.SizeOf<T>(), &entity));
      return entity;
    }

    /// <summary>It does nothing unless the client owns that entity.</summary>
    public void Despawn(EntityId entity) => end.Check(Abi.tb_step_despawn(end.Native, id, entity.Value));

    public void Emit<T>(T happened) where T : unmanaged =>
      end.Check(Abi.tb_step_emit(end.Native, id, end.Types.IdOf<T>(), &happened, Abi.SizeOf<T>()));

    /// <summary>Makes the client the owner of a transferable entity. False if another owns it, or this one has its fill.</summary>
    public bool TryClaim<T>(EntityId entity, out Entity<T> found) where T : unmanaged {
      void* state;
      bool isThere = end.Check(Abi.tb_step_claim(end.Native, id, end.Types.IdOf<T>(), entity.Value, &state, Abi.SizeOf<T>()));
      found = new Entity<T>(end, isThere ? entity : default, state);
      return isThere;
    }

    /// <summary>Leaves one of the client's transferable entities with no owner.</summary>
    public void Release(EntityId entity) => end.Check(Abi.tb_step_release(end.Native, id, entity.Value));

    /// <summary>The shared entities that the client is predicting: those nearby, and those that it touched lately.</summary>
    public SeenEntities<T> Shared<T>() where T : unmanaged => new SeenEntities<T>(BatchesOf<T>(isShared: true));

    /// <summary>Copies one shared entity, as predicted or else as the view shows it.</summary>
    public bool TryFindShared<T>(EntityId entity, out T state) where T : unmanaged {
      state = default;
      fixed (T* to = &state) return end.Check(Abi.tb_step_find_shared(end.Native, id, end.Types.IdOf<T>(), entity.Value, to, Abi.SizeOf<T>()));
    }

    /// <summary>Lends a shared entity to change, until the next touch. Decide from this state: it has all earlier touches.</summary>
    public bool TryTouch<T>(EntityId entity, out Entity<T> found) where T : unmanaged {
      void* state;
      bool isThere = end.Check(Abi.tb_step_touch(end.Native, id, end.Types.IdOf<T>(), entity.Value, &state, Abi.SizeOf<T>()));
      found = new Entity<T>(end, isThere ? entity : default, state);
      return isThere;
    }

    /// <summary>As the view's, without the cost of building the whole view.</summary>
    public EntityId Nth<T>(int number) where T : unmanaged {
      EntityId entity;
      end.Check(Abi.tb_step_nth(end.Native, id, end.Types.IdOf<T>(), (uint)number, &entity));
      return entity;
    }

    /// <summary>
    /// Copies the client's first entity of a type as its frame drew it, which is where a shot starts. False if the frame did not
    /// show it, as just after a spawn or a respawn. View.TrySelf would then give the life before.
    /// </summary>
    public bool TryDrawn<T>(out T state) where T : unmanaged {
      foreach (Entity<T> own in Own<T>()) return View.TryFind(own.Id, out state);
      state = default;
      return false;
    }

    /// <summary>The frame that the player was looking at when giving this command. Ask only when shooting.</summary>
    public View View {
      get {
        ulong view;
        end.Check(Abi.tb_step_view(end.Native, id, &view));
        return new View(end, view);
      }
    }

    /// <summary>The view of the previous command.</summary>
    public View PreviousView {
      get {
        ulong view;
        end.Check(Abi.tb_step_previous_view(end.Native, id, &view));
        return new View(end, view);
      }
    }

    /// <summary>A view that lists only others' entities of one type near a point. It lasts until the next such call.</summary>
    public View ViewNear<T>(Vec3 centre, float radius) where T : unmanaged {
      ulong view;
      end.Check(Abi.tb_step_view_near(end.Native, id, end.Types.IdOf<T>(), centre, radius, &view));
      return new View(end, view);
    }

    /// <summary>The world as the server had it at an earlier tick. On a client it shows no other entities.</summary>
    public View History(Tick tick) {
      ulong view;
      end.Check(Abi.tb_step_history(end.Native, id, tick, &view));
      return new View(end, view);
    }

    /// <summary>A level with its doors and lifts at this command's tick. It lasts until the next such call.</summary>
    public World WithMovers(World level) {
      ulong moving;
      end.Check(Abi.tb_step_moving_world(end.Native, id, level.Id, &moving));
      return new World(end.Context, moving);
    }

    /// <summary>A world in which up to 32 others, as a view shows them, block the player too.</summary>
    public World WithPlayers(World world, View view, Blocker me, ReadOnlySpan<Blocker> others) {
      ulong blocked;
      fixed (Blocker* first = &MemoryMarshal.GetReference(others))
        end.Check(Abi.tb_step_blocked_world(end.Native, id, world.Id, view.Id, &me, first, (uint)others.Length, &blocked));
      return new World(end.Context, blocked);
    }

    Batches BatchesOf<T>(bool isShared) where T : unmanaged {
      if (end.Types[end.Types.IdOf<T>()].Def.Sharing == Sharing.Shared == isShared) return Batches.Of<T>(end, Batches.Source.Step, id);
      throw new TickbackException(Status.WrongType, typeof(T).Name + (isShared ? " is not shared" : " is shared, so nobody owns it"));
    }
  }
}
